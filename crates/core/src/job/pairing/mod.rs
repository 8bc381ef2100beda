//! Which problem an answer belongs to. The inbox, zips, the cross-check and grading all ask here.
//!
//! Content decides first: an answer that shows a problem's boards or walls goes to no problem without
//! them. In a folder, one that shows nearly those of a problem goes to that. Then names decide,
//! and last of all kind and size.

mod folder;
mod names;
mod problems;

pub use self::folder::Folder;
pub use self::names::{is_named_for_another, natural_order, stem};
pub use self::problems::{Problems, Sets};
use super::Summary;
use crate::puzzle::Shape;
use crate::puzzles::Kind;

/// What tied an answer to its candidates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    Content,
    Name,
    Size,
}

/// What is known of an answer that looks for its problem.
pub struct Query<'q> {
    /// Its own name without the extension, and then any others that may name the problem, such as its folder's.
    pub names: &'q [&'q str],
    pub kind: Option<Kind>,
    pub shape: &'q Shape,
}

/// An answer of no known kind says only that there is no solution.
pub fn could_answer(answer: Option<Kind>, problem: Kind) -> bool {
    answer.map_or(problem.about().may_be_unsolvable, |answer| answer == problem)
}

/// Pairs the files of one folder, which must be in the order of their names.
///
/// It returns the position of each answer, with that of its problem if there is one.
pub fn pair(files: &[&Summary]) -> Vec<(usize, Option<usize>)> {
    let mut folder = Folder::default();
    files.iter().enumerate().for_each(|(position, file)| folder.set(&position, Some(file)));
    folder.pair()
}

/// The one item, if there is just one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;
    use crate::job::{Source, Status};
    use crate::puzzle::{Role, Sketch};
    use crate::testing::seeded;

    fn summary(name: &str, role: Role, kind: Option<Kind>, shape: Option<Shape>) -> Summary {
        let bare = Summary::bare(Source { input: name.to_owned(), sha256: None }, Status::Solved, String::new());
        Summary { role: Some(role), kind, own_kind: kind, shape, ..bare }
    }

    #[test]
    fn a_new_problem_has_only_its_own_answers_paired_again() {
        let file = |name: String, role| summary(&name, role, Some(Kind::OhNo), Some(Shape::of_size(9)));
        let mut folder = Folder::default();
        for number in 0..100 {
            folder.set(&(number, false), Some(&file(format!("board{number}.out"), Role::Answer)));
            folder
                .set(&(number, true), Some(&file(format!("board{number}.txt"), Role::Problem)).filter(|_| number > 0));
        }
        assert_eq!(folder.pair().len(), 100);
        folder.set(&(0, true), Some(&file("board0.txt".to_owned(), Role::Problem)));
        assert_eq!(folder.pair(), [((0, false), Some((0, true)))]);
    }

    #[test]
    fn an_answer_without_a_problem_is_paired_again_only_for_one_near_to_it() {
        let file = |name: &str, role, part, first: u32| {
            let shape = Shape::new(None, [part]).with_sketch(Sketch::of_labels((first..16).chain(1..first)));
            summary(name, role, Some(Kind::Fifteen), Some(shape))
        };
        let mut folder = Folder::default();
        folder.set(&0, Some(&file("answer.txt", Role::Answer, 10, 1)));
        assert_eq!(folder.pair(), [(0, None)]);
        folder.set(&1, Some(&file("far.txt", Role::Problem, 11, 5)));
        assert_eq!(folder.pair(), []);
        folder.set(&2, Some(&file("boards.txt", Role::Problem, 12, 1)));
        assert_eq!(folder.pair(), [(0, Some(2))]);
        folder.set(&2, None);
        assert_eq!(folder.pair(), [(0, None)]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn pairing_file_by_file_ends_as_pairing_all_at_once(
            changes in prop::collection::vec((0..8_usize, 0..3, 0..3_usize, prop::collection::vec(0..4_u32, 0..3), 0..3_u32, any::<bool>()), 1..30),
        ) {
            const NAMES: [&str; 8] = ["a.x", "a.y", "a 1.x", "a1.y", "b.x", "b a.y", "b1.x", "c.y"];
            let (mut folder, mut files, mut pairs) = (Folder::default(), BTreeMap::new(), BTreeMap::new());
            for (id, role, size, parts, labels, is_paired_now) in changes {
                let sketch = Sketch::of_labels([labels, 1, 2, 3, labels / 2].into_iter());
                let shape = Shape::new((size > 0).then_some(size), parts).with_sketch(sketch);
                files.remove(&id);
                pairs.remove(&id);
                let role = [Role::Problem, Role::Answer].get(role as usize);
                files.extend(role.map(|&role| (id, summary(NAMES[id], role, Some(Kind::Library), Some(shape)))));
                folder.set(&id, files.get(&id));
                if is_paired_now {
                    pairs.extend(folder.pair());
                }
            }
            pairs.extend(folder.pair());
            let ids: Vec<usize> = files.keys().copied().collect();
            let at_once = pair(&files.values().collect::<Vec<_>>());
            prop_assert_eq!(pairs, at_once.into_iter().map(|(answer, problem)| (ids[answer], problem.map(|at| ids[at]))).collect::<BTreeMap<_, _>>());
        }
    }

    #[test]
    fn answers_find_their_problems() {
        let (board, boards) = (
            |side| (Some(Kind::OhNo), Some(Shape::of_size(side))),
            |parts: &[u32]| (Some(Kind::Fifteen), Some(Shape::new(None, parts.to_vec()))),
        );
        let problems = [
            ("board.txt", board(4)),
            ("board3.txt", board(4)),
            ("board30.txt", board(5)),
            ("broken.txt", (Some(Kind::OhNo), None)),
            ("input2.txt", board(4)),
            ("mine.txt", boards(&[1, 2, 3])),
            ("theirs.txt", boards(&[3, 4])),
        ]
        .map(|(name, (kind, shape))| summary(name, Role::Problem, kind, shape));
        for (name, (kind, shape), expected) in [
            ("board3.out", board(9), Some("board3.txt")),
            ("Solution of Board 03.txt", board(4), Some("board3.txt")),
            ("board.txt.solution.txt", board(4), Some("board.txt")),
            ("board7.out", board(4), None),
            ("output2.txt", board(4), Some("input2.txt")),
            ("out.txt", board(5), Some("board30.txt")),
            ("broken.out", board(5), None),
            ("board30.out", (None, None), Some("board30.txt")),
            ("out.txt", boards(&[2, 3]), Some("mine.txt")),
            ("theirs.out", boards(&[2, 3]), Some("theirs.txt")),
            ("mine.out", boards(&[9]), None),
            ("mine.out", boards(&[7, 8, 9]), Some("mine.txt")),
            ("mine.out", boards(&[1, 8, 9]), Some("mine.txt")),
            ("ben.out", boards(&[1, 8, 9]), None),
        ] {
            let answer = summary(name, Role::Answer, kind, shape);
            let files: Vec<&Summary> = problems.iter().chain([&answer]).collect();
            assert_eq!(pair(&files)[0].1.map(|at| files[at].input.as_str()), expected, "{name}");
        }
    }
}
