//! The one rule that turns a reading into a verdict, for every kind of puzzle.
//!
//! A checker judges the answer as it was read. Here the lines that the reader left over are weighed:
//!
//! | the answer as read | what was left over | verdict |
//! |---|---|---|
//! | keeps the rules | nothing that contradicts it | right |
//! | keeps the rules | something that does | `wrong` if that is certain, else `unreadable` |
//! | breaks the rules | nothing that could be the faulty part | `wrong` |
//! | breaks the rules | a line that could be | `unreadable`, pointing at that line |

use crate::budget::OutOfTime;
use crate::puzzle::{About, Answer, AnyChecker, Claims, Conflict, Judgement, Score, Terms, Verdict};
use crate::text::{Finding, Span, Text};

pub fn judge(
    about: &About,
    checker: &dyn AnyChecker,
    answer: &dyn Answer,
    text: &Text,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    let mut judgement = checker.check_any(answer, text, terms)?;
    judgement.conflicts.extend(answer.account().conflicts.iter().cloned());
    if about.may_be_unsolvable {
        let claims = Claims::among_unused(answer.account(), text, terms.budget)?;
        match claims.denial {
            Some(denial) if judgement.verdict().is_right() => {
                let why = two_answers("this says that there is no solution, yet the file holds one", denial);
                judgement.conflicts.push(Conflict::Possible(why));
            }
            // Whatever is drawn beside the words is the problem, or how far the search got.
            Some(denial) => return judge_denial(checker, denial, &claims, terms),
            None if judgement.verdict() == Verdict::Wrong => {
                // Solving can take long, so it is done only where a line might be a denial.
                if let Some(unclear) = claims.hint.or_else(|| closing_words(answer, text))
                    && !checker.has_solution(terms.budget)?
                {
                    judgement.conflicts.push(Conflict::Possible(unclear_outcome(unclear)));
                }
            }
            None => {}
        }
    }
    weigh_leftovers(judgement, answer, text, terms)
}

fn weigh_leftovers(
    mut judgement: Judgement,
    answer: &dyn Answer,
    text: &Text,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    if judgement.verdict() == Verdict::Unreadable {
        return Ok(judgement);
    }
    for conflict in std::mem::take(&mut judgement.conflicts) {
        match conflict {
            Conflict::Possible(why) => return Ok(Judgement::unreadable(why)),
            Conflict::Certain(why) if judgement.verdict().is_right() => {
                (judgement.score, judgement.summary) = (Some(Score::all_or_nothing(false)), why.message.clone());
                judgement.find(|| why);
            }
            Conflict::Certain(why) => judgement.find(|| why),
        }
    }
    if judgement.verdict() == Verdict::Wrong {
        for (round, line) in answer.account().unused(text).enumerate() {
            line.check_budget(round, terms.budget)?;
            if answer.could_be_part(line, text, &judgement.findings) {
                return Ok(Judgement::unreadable(unread_data(line.span(), &judgement)));
            }
        }
    }
    Ok(judgement)
}

/// The claim that there is no solution shows no work, so anything that speaks against it raises a doubt.
fn judge_denial(
    checker: &dyn AnyChecker,
    denial: Span,
    claims: &Claims,
    terms: &Terms,
) -> Result<Judgement, OutOfTime> {
    if let Some(success) = claims.success {
        return Ok(Judgement::unreadable(two_answers(
            "this says that there is a solution, and another line that there is none",
            success,
        )));
    }
    let mut judgement = Judgement::new();
    if checker.has_solution(terms.budget)? {
        let witness = terms.show_expected.then(|| checker.any_witness(terms)).flatten();
        let example = witness.as_ref().map_or(String::new(), |witness| format!(": {}", witness.words));
        let message = format!("the answer says that there is no solution, but there is one{example}");
        judgement.find(|| Finding::new("solution-exists", message).at(denial));
        judgement.scene = witness.and_then(|witness| witness.scene);
    } else if let Some(error) = claims.error_message {
        let message = "the program reports an error, so it may have given up for another reason";
        return Ok(Judgement::unreadable(Finding::new("unclear-outcome", message).at(error).hint("mend the error")));
    }
    judgement.claim = Some(denial);
    Ok(judgement.all_or_nothing("there is indeed no solution".to_owned()))
}

/// Words beside a bare copy of an unsolvable problem may say so in a way that we do not know.
fn closing_words(answer: &dyn Answer, text: &Text) -> Option<Span> {
    if answer.is_attempt() {
        return None;
    }
    let words = answer.account().unused(text).filter(|line| line.text.contains(char::is_alphabetic));
    words.last().map(|line| line.span())
}

fn two_answers(message: &str, span: Span) -> Finding {
    Finding::new("two-answers", message).at(span).hint("print the final answer only")
}

fn unclear_outcome(span: Span) -> Finding {
    let finding =
        Finding::new("unclear-outcome", "this line may mean that there is no solution, but that is not certain");
    finding.at(span).hint("print `No solution.` when there is none")
}

fn unread_data(span: Span, judgement: &Judgement) -> Finding {
    let fault = judgement.findings.first().map_or(&judgement.summary, |finding| &finding.message);
    let message = format!("this line may be part of the answer, but could not be read as such; without it, {fault}");
    Finding::new("unread-data", message).at(span).hint("print the answer on lines of its own, in the assignment's form")
}
