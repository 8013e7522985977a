//! Reports counts, and writes the command line that makes one.

use std::path::Path;

use queens::{Count, Method, Problem, Shard, Square};
use serde::Serialize;

use super::output::human::{grouped, plural, shell_word, time};
use super::output::results::Text;
use super::process::Exit;
use super::session::Session;

/// The answer to a problem, as a count and a merge both report it.
pub struct Answer {
    pub problem: Problem,
    /// It is `None` while work is missing.
    pub value: Option<u128>,
    pub classes: Option<[u128; 4]>,
}

#[derive(Serialize)]
pub struct AnswerFields {
    published: Option<Text<u128>>,
    matches: Option<bool>,
    #[serde(flatten)]
    classes: Option<ClassFields>,
    counted: &'static str,
}

#[derive(Serialize)]
struct ClassFields {
    classes_of_8: Text<u128>,
    classes_of_4: Text<u128>,
    classes_of_2: Text<u128>,
    classes_of_1: Text<u128>,
}

impl Answer {
    /// The sequence and the size, such as `Q(8)`.
    pub fn name(&self) -> String {
        let sequence = match &self.problem {
            Problem::Solutions(board) if board.is_empty() && !board.is_torus() => "Q",
            Problem::Solutions(board) if !board.queens().is_empty() => "completions",
            Problem::Solutions(board) if !board.is_empty() => "solutions",
            other => other.kind(),
        };
        format!("{sequence}({})", self.problem.size())
    }

    /// Whether it matches the published value, if there is one.
    pub fn matches(&self) -> Option<bool> {
        Some(self.problem.published()?.value == self.value?)
    }

    pub fn fields(&self) -> AnswerFields {
        let classes = self.classes.map(|classes| {
            let [classes_of_8, classes_of_4, classes_of_2, classes_of_1] = classes.map(Text);
            ClassFields { classes_of_8, classes_of_4, classes_of_2, classes_of_1 }
        });
        let published = self.problem.published().map(|published| Text(published.value));
        AnswerFields { published, matches: self.matches(), classes, counted: self.problem.kind() }
    }

    pub fn describe(&self) -> String {
        let classes = match self.classes.map(|classes| classes.map(grouped)) {
            Some([.., ones]) if ones != "0" => format!(" ({ones} of 1)"),
            Some([eights, fours, twos, _]) => {
                format!(" ({eights} of 8, {fours} of 4, {twos} of 2)")
            }
            None => String::new(),
        };
        let verdict = match self.problem.published() {
            Some(it) if self.matches() == Some(true) => {
                format!("matches the published value ({})", it.source)
            }
            Some(it) => {
                format!("DOES NOT MATCH the published {} ({})", grouped(it.value), it.source)
            }
            None => "has no published value to compare with".into(),
        };
        format!("{} = {}{classes} {verdict}", self.name(), self.value.map_or("?".into(), grouped))
    }
}

/// A finished count.
pub struct Counted {
    pub answer: Answer,
    pub count: Count,
}

#[derive(Serialize)]
pub struct CountFields {
    n: usize,
    count: Text<u128>,
    method: Text<Method>,
    kernel: Text<queens::Kernel>,
    threads: usize,
    seconds: f64,
    #[serde(flatten)]
    answer: AnswerFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_method: Option<Text<Method>>,
}

impl Counted {
    pub fn new(problem: Problem, count: Count) -> Self {
        Counted {
            answer: Answer { problem, value: Some(count.value), classes: count.classes },
            count,
        }
    }

    pub fn fields(&self) -> CountFields {
        CountFields {
            n: self.answer.problem.size(),
            count: Text(self.count.value),
            method: Text(self.count.method),
            kernel: Text(self.count.kernel),
            threads: self.count.threads,
            seconds: self.count.elapsed.as_secs_f64(),
            answer: self.answer.fields(),
            second_method: self.count.second_method.map(Text),
        }
    }
}

/// Says in one line how all the counts went. A mismatch is told even with `--quiet`.
pub fn summarise(all: &[Counted], source: &str, session: &Session) -> Exit {
    let Some(last) = all.last() else { return Exit::Done };
    let that_match = |is_so: bool| all.iter().filter(move |it| it.answer.matches() == Some(is_so));
    let right = that_match(true).count();
    let wrong = that_match(false).count();
    let mut line = match all.len() {
        1 => last.answer.describe(),
        counts if right + wrong == 0 => {
            format!("{counts} counts, none with a published value to compare with")
        }
        counts => format!(
            "{counts} counts, of which {right} match published values; {} = {}",
            last.answer.name(),
            grouped(last.count.value)
        ),
    };
    if let Some(method) = last.count.second_method {
        line += &format!("; the {method} method agrees");
    }
    let seconds = all.iter().map(|counted| counted.count.elapsed.as_secs_f64()).sum();
    session.say(format_args!("{line}; {}{source}", how(&last.count, seconds)));
    that_match(false).for_each(|it| session.warn(format_args!("error: {}", it.answer.describe())));
    Exit::done_if(wrong == 0)
}

/// How a count was made, as the end of a summary line.
pub fn how(count: &Count, seconds: f64) -> String {
    let method = count.method;
    let kernel = count.kernel;
    let threads = plural(count.threads, "thread");
    format!("{}, {method} method, {kernel} kernel, {threads}", time(seconds))
}

/// The arguments that give a problem. None of them needs quoting.
pub fn arguments(problem: &Problem) -> String {
    let n = problem.size();
    let kind = problem.kind();
    let Problem::Solutions(board) = problem else {
        let option = if let Problem::Symmetric(..) = problem { "--symmetry " } else { "--" };
        return format!("{n} {option}{kind}");
    };
    let list = |option: &str, squares: &[Square]| match squares {
        [] => String::new(),
        _ if squares.len() >= n && squares == Square::main_diagonals(n) => {
            format!(" --{option} diagonals")
        }
        _ => format!(
            " --{option} {}",
            squares.iter().map(Square::to_string).collect::<Vec<_>>().join(",")
        ),
    };
    let torus = if board.is_torus() { " --torus" } else { "" };
    format!("{n}{torus}{}{}", list("queens", board.queens()), list("blocked", board.blocked()))
}

/// The call that does, or resumes, some recorded work. `options` is empty or begins with a space.
pub fn command(problem: &Problem, method: Method, options: &str, file: &Path) -> String {
    // A command that names no method may take rings on a large, even board.
    let is_colour_sure = problem.is_plain() && Shard::usual_method(problem) == Method::Colour;
    let is_default = method == Method::Auto || method == Method::Colour && is_colour_sure;
    let method = if is_default { String::new() } else { format!(" --method {method}") };
    format!("queens {}{method}{options} --checkpoint {}", arguments(problem), shell_word(file))
}
