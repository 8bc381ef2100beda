//! A count as students write it: `3233260800`, `3,233,260,800`, `3.23326e+09`, `1010.5 x 60!`.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::puzzles::fifteen::count::Factorials;
use crate::puzzles::fifteen::whole::Whole;

/// A rounded value must show this many digits to be right.
const ENOUGH_DIGITS: usize = 6;
const MAX_FACTORS: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Exact(Whole),
    /// In scientific notation, with the worth of its last digit.
    Rounded {
        shown: Arc<BigInt>,
        unit: Arc<BigInt>,
    },
    /// No whole number, or far too large for its board.
    Impossible,
}

impl Value {
    /// The value of bare digits that fit in 64 bits.
    #[inline]
    pub fn plain(written: &str) -> Option<Self> {
        written.parse::<u64>().ok().map(|plain| Self::Exact(plain.into()))
    }

    /// Works out what is written under a board of so many blocks.
    pub fn of(written: &str, blocks: usize, factorials: &mut Factorials) -> Self {
        if let Some(plain) = Self::plain(written) {
            return plain;
        }
        let most_digits = digits_of_factorial(blocks + 1) as usize + 60;
        Expression::read_whole(written).map_or(Self::Impossible, |expression| expression.value(most_digits, factorials))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Exact(Whole::Small(0)))
    }

    #[inline]
    pub fn is(&self, expected: &Whole) -> bool {
        match self {
            Self::Exact(value) => value == expected,
            // Rounded to the nearest, or cut off.
            Self::Rounded { shown, unit } => {
                let lost = &*expected.big() - &**shown;
                lost < **unit && &lost * -2 <= **unit
            }
            Self::Impossible => false,
        }
    }
}

/// `digits` × 10^`exponent`, or the factorial of that.
struct Factor {
    digits: String,
    exponent: i64,
    is_scientific: bool,
    is_factorial: bool,
    divides: bool,
}

/// A sum of products, not yet multiplied out.
pub struct Expression {
    is_negative: bool,
    terms: Vec<Vec<Factor>>,
}

impl Expression {
    /// Reads an expression from the start of `text`, and returns what follows it.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let text = text.trim_start_matches([' ', '\t', '"', '~', '≈']);
        let mut rest = text.strip_prefix('-').unwrap_or(text);
        let mut expression = Self { is_negative: rest.len() < text.len(), terms: vec![vec![factor(&mut rest)?]] };
        for _ in 1..MAX_FACTORS {
            let mut ahead = rest.trim_start().chars();
            let Some(operator @ ('x' | 'X' | '*' | '×' | '·' | '/' | '+')) = ahead.next() else { break };
            let mut ahead = ahead.as_str().trim_start();
            let Some(next) = factor(&mut ahead) else { break };
            match expression.terms.last_mut() {
                Some(term) if operator != '+' => term.push(Factor { divides: operator == '/', ..next }),
                _ => expression.terms.push(vec![next]),
            }
            rest = ahead;
        }
        Some((expression, rest))
    }

    /// Reads an expression that a unit or a remark may follow, but nothing that would change its value.
    pub fn read_whole(text: &str) -> Option<Self> {
        let (expression, rest) = Self::read(text)?;
        let rest = rest.trim_start_matches([' ', '\t', '^', '*', '/', '+', '-', '!', ')', ',']);
        (!rest.starts_with(|c: char| c.is_ascii_digit())).then_some(expression)
    }

    /// Whatever would pass `most_digits` is not worked out, which keeps the cost in proportion.
    pub fn value(&self, most_digits: usize, factorials: &mut Factorials) -> Value {
        self.work_out(most_digits, factorials).unwrap_or(Value::Impossible)
    }

    fn work_out(&self, most_digits: usize, factorials: &mut Factorials) -> Option<Value> {
        let (mut numerator, mut denominator) = (BigUint::ZERO, BigUint::from(1_u32));
        for term in &self.terms {
            if term.iter().map(Factor::cost).sum::<f64>() > most_digits as f64 {
                return None;
            }
            let (mut above, mut below) = (BigUint::from(1_u32), BigUint::from(1_u32));
            for factor in term {
                let (top, bottom) = factor.fraction(factorials)?;
                let (top, bottom) = if factor.divides { (bottom, top) } else { (top, bottom) };
                (above, below) = (above * top, below * bottom);
            }
            numerator = numerator * &below + above * &denominator;
            denominator *= below;
        }
        if denominator == BigUint::ZERO || &numerator % &denominator != BigUint::ZERO {
            return None;
        }
        let size = BigInt::from(numerator / denominator);
        let shown = if self.is_negative { -size } else { size };
        Some(match self.terms.as_slice() {
            [term] if matches!(term.as_slice(), [only] if only.is_rounded()) => {
                Value::Rounded { shown: shown.into(), unit: BigInt::from(10).pow(term[0].exponent as u32).into() }
            }
            _ => Value::Exact(shown.into()),
        })
    }
}

impl Factor {
    fn is_rounded(&self) -> bool {
        self.is_scientific && self.exponent > 0 && self.digits.trim_start_matches('0').len() >= ENOUGH_DIGITS
    }

    /// At least as many digits as working it out takes.
    fn cost(&self) -> f64 {
        let plain = self.digits.len() as f64 + self.exponent.unsigned_abs() as f64;
        if self.is_factorial { self.digits.parse().map_or(f64::INFINITY, digits_of_factorial) } else { plain }
    }

    fn fraction(&self, factorials: &mut Factorials) -> Option<(BigUint, BigUint)> {
        let one = BigUint::from(1_u32);
        if self.is_factorial {
            return Some((factorials.of(self.digits.parse().ok().filter(|_| self.exponent == 0)?).clone(), one));
        }
        let digits: BigUint = self.digits.parse().ok()?;
        let power = BigUint::from(10_u32).pow(self.exponent.unsigned_abs() as u32);
        Some(if self.exponent < 0 { (digits, power) } else { (digits * power, one) })
    }
}

/// A little more than n! has.
fn digits_of_factorial(n: usize) -> f64 {
    n as f64 * (n as f64 + 1.0).log10() + 1.0
}

fn take_digits<'t>(rest: &mut &'t str) -> &'t str {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    digits
}

fn factor(rest: &mut &str) -> Option<Factor> {
    let Some(mut inner) = rest.strip_prefix('(') else { return bare_factor(rest) };
    let factor = bare_factor(&mut inner)?;
    *rest = inner.strip_prefix(')')?;
    Some(factor)
}

fn bare_factor(rest: &mut &str) -> Option<Factor> {
    let mut digits = take_digits(rest).to_owned();
    if digits.is_empty() {
        return None;
    }
    if digits.len() <= 3 {
        take_thousands(rest, &mut digits);
    }
    let mut exponent = 0;
    if let Some(mut after) =
        rest.strip_prefix(['.', ',']).filter(|after| after.starts_with(|c: char| c.is_ascii_digit()))
    {
        let decimals = take_digits(&mut after);
        digits.push_str(decimals);
        (exponent, *rest) = (-(decimals.len() as i64), after);
    }
    let power = take_power_of_ten(rest);
    let is_factorial = rest.starts_with('!');
    *rest = &rest[usize::from(is_factorial)..];
    let exponent = exponent + power.unwrap_or(0);
    Some(Factor { digits, exponent, is_scientific: power.is_some(), is_factorial, divides: false })
}

/// Groups of three digits behind one and the same separator.
fn take_thousands(rest: &mut &str, digits: &mut String) {
    let Some(separator) = rest.chars().next().filter(|c| matches!(c, ',' | '.' | ' ' | '\'' | '’' | '_')) else {
        return;
    };
    let (mut ahead, mut groups) = (*rest, String::new());
    while let Some(mut after) = ahead.strip_prefix(separator) {
        let group = take_digits(&mut after);
        if group.len() != 3 {
            break;
        }
        groups.push_str(group);
        ahead = after;
    }
    // In `3.233e9`, `1.125 x 60!` and `480.000` the one group is decimals.
    let goes_on = ahead.trim_start().starts_with(['e', 'E', 'x', '*', '×']);
    if !(groups.len() == 3 && separator == '.' && (goes_on || groups == "000")) {
        digits.push_str(&groups);
        *rest = ahead;
    }
}

/// `e+09` or `x 10^9`.
fn take_power_of_ten(rest: &mut &str) -> Option<i64> {
    let spelt_out = || rest.trim_start().strip_prefix(['x', 'X', '*', '×'])?.trim_start().strip_prefix("10^");
    let signed = rest.strip_prefix(['e', 'E']).or_else(spelt_out)?;
    let mut after = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let digits = take_digits(&mut after);
    if digits.is_empty() {
        return None;
    }
    let power = digits.parse::<i32>().unwrap_or(i32::MAX);
    *rest = after;
    Some(i64::from(if signed.starts_with('-') { -power } else { power }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is(written: &str, expected: i64) -> bool {
        let (expression, rest) = Expression::read(written).unwrap();
        rest.is_empty() && expression.value(60, &mut Factorials::default()).is(&Whole::Small(expected.into()))
    }

    #[test]
    fn every_spelling_gives_its_value() {
        for written in [
            "3233260800",
            "3,233,260,800",
            "3.233.260.800",
            "3 233 260 800",
            "3233260800.00",
            "3.23326e+09",
            "3,23326E9",
            "3.23326 x 10^9",
            "3.2332608e9",
            "6.75 x 12!",
            "6.75 * (12!)",
            "3 * 10 * 11!/2 + 11 × 12! / 2",
        ] {
            assert!(is(written, 3_233_260_800), "{written}");
        }
        assert!(is("-5", -5) && is("480.000", 480) && is("2.640", 2640) && is("1.125 x 8", 9));
    }

    #[test]
    fn a_rounded_value_needs_six_digits_that_agree() {
        assert!(is("1.91601e9", 1_916_006_400) && is("1.91600e9", 1_916_006_400));
        assert!(!is("1.91602e9", 1_916_006_400) && !is("1.91599e9", 1_916_006_400) && !is("1.9160e9", 1_916_006_400));
    }

    #[test]
    fn absurd_values_cost_nothing() {
        for written in ["2 x 999999999!", "1e99999999999", "1e-999999999", "1/0", "2.5", "2.5!", &"9".repeat(100_000)] {
            assert_eq!(Expression::read(written).unwrap().0.value(60, &mut Factorials::default()), Value::Impossible);
        }
    }
}
