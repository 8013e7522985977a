//! Reports counts: their fields, and the summary line.

use super::Answer;
use super::human::{grouped, how};
use super::output::{Fields, exact, note};
use super::session::Session;
use crate::{Count, Method, Problem};

/// The answer to a problem, as a count and a merge both report it.
pub struct Outcome {
    pub problem: Problem,
    /// Nothing while parts are missing.
    pub value: Option<u128>,
    pub classes: Option<[u128; 4]>,
}

impl Outcome {
    /// The sequence and size, such as `Q(8)`.
    pub fn name(&self) -> String {
        let sequence = match self.problem.kind() {
            "solutions" => "Q",
            "board" | "torus-board" => "completions",
            kind => kind,
        };
        format!("{sequence}({})", self.problem.size())
    }

    /// Whether it matches the published value, if there is one.
    pub fn matches(&self) -> Option<bool> {
        Some(self.problem.published()?.value == self.value?)
    }

    /// Those that follow the count and how it was made.
    pub fn fields(&self) -> Fields {
        let mut fields = vec![
            ("published", self.problem.published().map(|it| exact(it.value)).into()),
            ("matches", self.matches().into()),
        ];
        let names = ["classes_of_8", "classes_of_4", "classes_of_2", "classes_of_1"];
        fields.extend(names.into_iter().zip(self.classes.into_iter().flatten().map(exact)));
        fields.push(("counted", self.problem.kind().into()));
        fields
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
    pub outcome: Outcome,
    pub count: Count,
    pub confirmed_by: Option<Method>,
}

impl Counted {
    pub fn new(problem: Problem, count: Count) -> Self {
        let outcome = Outcome { problem, value: Some(count.value), classes: count.classes };
        Counted { outcome, count, confirmed_by: None }
    }

    pub fn fields(&self) -> Fields {
        let front =
            vec![("n", self.outcome.problem.size().into()), ("count", exact(self.count.value))];
        [front, run_fields(&self.count), self.outcome.fields()].concat()
    }
}

fn run_fields(count: &Count) -> Fields {
    vec![
        ("method", count.method.to_string().into()),
        ("kernel", count.kernel.to_string().into()),
        ("threads", count.threads.into()),
        ("seconds", count.elapsed.as_secs_f64().into()),
    ]
}

/// One line for all the counts. A mismatch is told even with `--quiet`.
pub fn summarise(all: &[Counted], source: &str, session: &Session) -> Answer {
    let Some(last) = all.last() else { return Answer::Done };
    let wrong: Vec<&Counted> =
        all.iter().filter(|counted| counted.outcome.matches() == Some(false)).collect();
    let right = all.iter().filter(|counted| counted.outcome.matches() == Some(true)).count();
    let mut line = match all.len() {
        1 => last.outcome.describe(),
        counts if right + wrong.len() == 0 => {
            format!("{counts} counts, none with a published value to compare with")
        }
        counts => format!(
            "{counts} counts, of which {right} match published values; {} = {}",
            last.outcome.name(),
            grouped(last.count.value)
        ),
    };
    if let Some(method) = last.confirmed_by {
        line += &format!("; the {method} method agrees");
    }
    let seconds = all.iter().map(|counted| counted.count.elapsed.as_secs_f64()).sum();
    session.say(format_args!("{line}; {}{source}", how(&last.count, seconds)));
    wrong.iter().for_each(|counted| note(format_args!("error: {}", counted.outcome.describe())));
    Answer::done_if(wrong.is_empty())
}
