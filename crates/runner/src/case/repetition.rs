//! Shortening the output of a program that prints the same thing for ever, as menus do once their input ends.

const MAX_PERIOD: usize = 4 << 10;
/// An end of this length must repeat itself before anything is cut.
const EVIDENCE_BYTES: usize = 4 * MAX_PERIOD;
/// Much of the repetition stays, so that an answer that itself goes on for ever is not cut down to a right one.
const KEPT_BYTES: usize = 2 * MAX_PERIOD;

pub fn cut_short(output: &mut Vec<u8>) {
    let Some(mut start) = output.len().checked_sub(EVIDENCE_BYTES) else { return };
    let repeats = |part: &[u8], period: usize| part[period..] == part[..part.len() - period];
    let Some(period) = (1..=MAX_PERIOD).find(|&period| repeats(&output[start..], period)) else { return };
    while start >= MAX_PERIOD && repeats(&output[start - MAX_PERIOD..start + period], period) {
        start -= MAX_PERIOD;
    }
    let end = start + KEPT_BYTES;
    let rest_of_line = memchr::memchr(b'\n', &output[end..end + period]).map_or(0, |newline| newline + 1);
    output.truncate(end + rest_of_line);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_repeats_is_cut_and_at_the_end_of_a_line() {
        let answer: String = (0..9000).map(|number| format!("{number}\n")).collect();
        let mut output = answer.clone().into_bytes();
        cut_short(&mut output);
        assert_eq!(output, answer.as_bytes());

        output.extend("1) Solve\n2) Quit\n".repeat(9000).bytes().chain(*b"1) So"));
        cut_short(&mut output);
        assert!(output.starts_with(answer.as_bytes()) && output.ends_with(b"\n"));
        assert!((KEPT_BYTES..EVIDENCE_BYTES).contains(&(output.len() - answer.len())));
    }
}
