//! A solver for each puzzle as a student might write it, with a switch for each plausible bug.

use std::collections::{HashSet, VecDeque};

const STEPS: [(i64, i64); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn numbers(text: &str) -> Vec<i64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|word| word.parse().ok()).collect()
}

fn grid_text(cells: &[i64], width: usize) -> String {
    cells.chunks(width).map(|row| row.iter().map(i64::to_string).collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FifteenBug {
    Overflows,
    MissesTheTopRun,
    CountsTheSpace,
    ZeroWithoutARunOfFour,
    CarriesOver,
    ReadsOneDigit,
}

pub fn fifteen(problem: &str, bug: Option<FifteenBug>) -> String {
    use FifteenBug::*;
    let (numbers, has) = (numbers(problem), |wanted| bug == Some(wanted));
    let count = if has(ReadsOneDigit) && numbers[0] > 9 { numbers[0] / 10 } else { numbers[0] };
    let (mut answer, mut total) = (format!("{count}\n"), 0);
    for board in numbers[1..].chunks(15).take(count as usize) {
        let holds = |label: i64| {
            (board.contains(&label) && !(label == 20 && has(MissesTheTopRun))) || (label == 0 && has(CountsTheSpace))
        };
        let runs = |length: i64| (0..=20).filter(|&first| (first..first + length).all(holds)).count() as i64;
        total = (3 * runs(4) + 12 * runs(3)) * 19_958_400 + if has(CarriesOver) { total } else { 0 };
        let shown = match bug {
            Some(Overflows) => i64::from(total as i32),
            Some(ZeroWithoutARunOfFour) if runs(4) == 0 => 0,
            _ => total,
        };
        answer += &grid_text(board, 4);
        answer.extend(["row", "column", "reverse row", "reverse column"].map(|name| format!("{name} = {shown}\n")));
    }
    answer
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MazeBug {
    AssumesASquare,
    NeverGivesUp,
    KeepsDeadEnds,
    NeverGoesNorth,
    NeverGoesWest,
    SmallStack,
}

pub fn maze(problem: &str, bug: Option<MazeBug>) -> String {
    use MazeBug::*;
    let mut rows: Vec<Vec<u8>> = problem.lines().map(|line| format!("{line}\n").into_bytes()).collect();
    let has = |wanted| bug == Some(wanted);
    let (height, width) = (rows.len() as i64, if has(AssumesASquare) { rows.len() } else { rows[0].len() - 1 } as i64);
    let is_allowed = |step: &(i64, i64)| !(step.0 < 0 && has(NeverGoesNorth) || step.1 < 0 && has(NeverGoesWest));
    let (mut stack, mut seen) = (vec![(1, 0)], HashSet::from([(1, 0)]));
    while let Some(&(row, col)) = stack.last().filter(|&&at| at != (height - 2, width - 1)) {
        let is_floor = |&(row, col): &(i64, i64)| rows[row as usize].get(col as usize) == Some(&b' ');
        let mut beside = STEPS.into_iter().filter(is_allowed).map(|(down, right)| (row + down, col + right));
        match beside.find(|at| is_floor(at) && seen.insert(*at)) {
            Some(_) if stack.len() == 60 && has(SmallStack) => return "Segmentation fault\n".to_owned(),
            Some(next) => stack.push(next),
            None => _ = stack.pop(),
        }
    }
    if stack.is_empty() && !has(NeverGivesUp) {
        return "No solution.\n".to_owned();
    }
    let marked = if has(KeepsDeadEnds) { seen.into_iter().collect() } else { stack };
    marked.into_iter().for_each(|(row, col)| rows[row as usize][col as usize] = b'#');
    String::from_utf8(rows.concat()).unwrap()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CatMouseBug {
    RefusesAnyLoop,
    JoinsLoops,
    ForgetsTheSmallerRegionsLoop,
    DoneOnlyOnce,
    LoopBeforeCat,
    DoneBeforeLoop,
    RemovesRefusedWalls,
}

pub fn catmouse(problem: &str, bug: Option<CatMouseBug>) -> String {
    use CatMouseBug::*;
    let (side, has) = (numbers(problem)[0], |wanted| bug == Some(wanted));
    let rooms = (side * side) as usize;
    let (mut parent, mut size, mut has_loop): (Vec<usize>, _, _) =
        ((0..rooms).collect(), vec![1; rooms], vec![false; rooms]);
    let decide = |line: &str| {
        let (room, (down, right)) =
            (numbers(line)[0] * side + numbers(line)[1], STEPS["ESWN".find(&line[line.len() - 1..]).unwrap()]);
        let find = |room: i64| {
            std::iter::successors(Some(room as usize), |&at| Some(parent[at]).filter(|&up| up != at)).last().unwrap()
        };
        let mut pair = [find(room), find(room + down * side + right)];
        pair.sort_by_key(|&region| size[region]);
        let ([small, large], [mouse, cat, food]) = (pair, [0, side - 1, side * side - 1].map(find));
        let is_loop = small == large || (!has(JoinsLoops) && (has_loop[small] || has_loop[large]));
        let reaches_food = pair.contains(&mouse) && pair.contains(&food) && mouse != food;
        let letter = match pair.contains(&mouse) {
            true if pair.contains(&cat) && mouse != cat && !(is_loop && has(LoopBeforeCat)) => "C\n",
            true if is_loop && !(reaches_food && has(DoneBeforeLoop)) => "X\n",
            false if small == large && has(RefusesAnyLoop) => "X\n",
            _ if reaches_food || (mouse == food && !has(DoneOnlyOnce)) => "D\n",
            _ => "K\n",
        };
        if matches!(letter, "K\n" | "D\n") || has(RemovesRefusedWalls) {
            has_loop[large] |= small == large || (has_loop[small] && !has(ForgetsTheSmallerRegionsLoop));
            size[large] += if small == large { 0 } else { size[small] };
            parent[small] = large;
        }
        letter
    };
    problem.lines().skip(1).map(decide).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LibraryBug {
    IgnoresTheCloak,
    RefusesAnExitInAZone,
    CannotCrossTheExit,
    WalksOverInspectors,
    WiderZones,
    SkipsTheBook,
}

pub fn library(problem: &str, bug: Option<LibraryBug>) -> String {
    use LibraryBug::*;
    let (numbers, has) = (numbers(problem), |wanted| bug == Some(wanted));
    let [harry, filch, norris, book, cloak, exit] = std::array::from_fn(|at| (numbers[2 * at], numbers[2 * at + 1]));
    let distance = |a: (i64, i64), b: (i64, i64)| (a.0 - b.0).abs().max((a.1 - b.1).abs());
    let wider = i64::from(has(WiderZones));
    let is_caught = |at, is_cloaked| match is_cloaked {
        true => [filch, norris].contains(&at) && !has(WalksOverInspectors),
        false => distance(at, filch) <= 2 + wider || distance(at, norris) <= 1 + wider,
    };
    let (mut queue, mut seen) = (VecDeque::from([(vec![harry], has(SkipsTheBook), false)]), HashSet::new());
    let mut run = "Lose\n".to_owned();
    while let Some((path, has_book, is_cloaked)) =
        queue.pop_front().filter(|_| !(has(RefusesAnExitInAZone) && is_caught(exit, false)))
    {
        let here = path[path.len() - 1];
        if here == exit && has_book {
            run = format!("Win\nSteps: {}\nPath: {path:?}\n", path.len() - 1);
            break;
        }
        for next in (0..9).map(|way| (here.0 + way / 3 - 1, here.1 + way % 3 - 1)) {
            let is_barred = distance(next, (4, 4)) > 4
                || is_caught(next, is_cloaked)
                || (next == exit && !has_book && has(CannotCrossTheExit));
            let state = (has_book || next == book, is_cloaked || (next == cloak && !has(IgnoresTheCloak)));
            if !is_barred && next != here && seen.insert((next, state)) {
                queue.push_back(([&path[..], &[next]].concat(), state.0, state.1));
            }
        }
    }
    format!("Backtracking\n{run}A*\n{run}")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OhNoBug {
    OnlyGuessesRed,
    OnlyGuessesBlue,
    NeverGuesses,
    IgnoresGivenReds,
    KeepsLoneBlues,
    ReadsOneDigit,
}

struct Painter {
    side: i64,
    given: Vec<i64>,
    bug: Option<OhNoBug>,
}

impl Painter {
    fn sees(&self, blue: &[Option<bool>], cell: usize, open_is_blue: bool) -> i64 {
        let (row, col, on_board) = (cell as i64 / self.side, cell as i64 % self.side, 0..self.side);
        let is_blue = |&(row, col): &(i64, i64)| {
            on_board.contains(&row)
                && on_board.contains(&col)
                && blue[(row * self.side + col) as usize].unwrap_or(open_is_blue)
        };
        STEPS
            .iter()
            .map(|(down, right)| {
                (1..).map(|far| (row + far * down, col + far * right)).take_while(is_blue).count() as i64
            })
            .sum()
    }

    fn fits(&self, blue: &[Option<bool>]) -> bool {
        let mut clues = self.given.iter().enumerate().filter(|&(_, &grade)| grade > 0);
        clues.all(|(cell, grade)| (self.sees(blue, cell, false)..=self.sees(blue, cell, true)).contains(grade))
    }

    fn paint(&self, blue: Vec<Option<bool>>) -> Option<Vec<Option<bool>>> {
        let with = |cell: usize, colour| [&blue[..cell], &[Some(colour)], &blue[cell + 1..]].concat();
        let open: Vec<usize> = (0..blue.len()).filter(|&cell| blue[cell].is_none()).collect();
        if open.is_empty() || !self.fits(&blue) {
            return self.fits(&blue).then_some(blue);
        }
        let mut tries = open.iter().flat_map(|&cell| [(cell, false), (cell, true)]);
        if let Some((cell, colour)) = tries.find(|&(cell, colour)| !self.fits(&with(cell, colour))) {
            return self.paint(with(cell, !colour));
        }
        let guesses: &[bool] = match self.bug {
            Some(OhNoBug::OnlyGuessesRed) => &[false],
            Some(OhNoBug::OnlyGuessesBlue | OhNoBug::KeepsLoneBlues) => &[true],
            Some(OhNoBug::NeverGuesses) => &[],
            _ => &[false, true],
        };
        guesses.iter().find_map(|&colour| self.paint(with(open[0], colour)))
    }
}

pub fn ohno(problem: &str, bug: Option<OhNoBug>) -> String {
    use OhNoBug::*;
    let (numbers, has) = (numbers(problem), |wanted| bug == Some(wanted));
    let read = |&cell: &i64| match cell {
        -1 if has(IgnoresGivenReds) => 0,
        10.. if has(ReadsOneDigit) => cell / 10,
        _ => cell,
    };
    let painter = Painter { side: numbers[0], given: numbers[1..].iter().map(read).collect(), bug };
    let Some(blue) = painter.paint(painter.given.iter().map(|&cell| (cell != 0).then_some(cell > 0)).collect()) else {
        return "No solution.\n".to_owned();
    };
    let printed = |cell| match painter.sees(&blue, cell, false) {
        grade if blue[cell] == Some(true) && (grade > 0 || has(KeepsLoneBlues)) => grade,
        _ => -1,
    };
    grid_text(&(0..blue.len()).map(printed).collect::<Vec<_>>(), painter.side as usize)
}
