//! The example files, built into the program and the web page.

macro_rules! examples {
    ($($path:literal,)+) => { &[$(($path, include_str!(concat!("../../../inbox/examples/", $path)))),+] };
}

/// Each by its path below `inbox/examples`.
pub const EXAMPLES: &[(&str, &str)] = examples![
    "15-File.txt",
    "board.txt",
    "catmouse.txt",
    "library.txt",
    "maze.txt",
    "colleagues/first.txt",
    "colleagues/second.txt",
    "colleagues/third.txt",
    "homework/assignment.toml",
    "homework/roster.csv",
    "homework/problems/board.txt",
    "homework/problems/maze1.txt",
    "homework/submissions/student-01/board.out",
    "homework/submissions/student-01/maze1.txt",
    "homework/submissions/student-02/output.txt",
    "homework/submissions/student-02/solved.txt",
    "homework/submissions/student-03_board.txt",
];
