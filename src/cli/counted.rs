//! Reports counts: their fields, and the summary line.

use crate::known::{self, Published};
use crate::{Classes, Count, Method};

use super::Answer;
use super::human::{grouped, how, verdict};
use super::output::{Fields, exact, note};
use super::session::Session;

/// A finished count, with what it can be compared with.
pub struct Counted {
    /// The sequence and size, such as `Q(8)`.
    pub name: String,
    pub n: usize,
    pub count: Count,
    pub published: Option<Published>,
    pub classes: Option<Classes>,
    pub confirmed_by: Option<Method>,
}

impl Counted {
    pub fn new(sequence: &str, n: usize, count: Count, published: Option<Published>) -> Self {
        Counted {
            name: format!("{sequence}({n})"),
            n,
            count,
            published,
            classes: None,
            confirmed_by: None,
        }
    }

    pub fn plain(n: usize, count: Count) -> Self {
        Counted::new("Q", n, count, known::solutions(n))
    }

    /// Whether it matches the published value, if there is one.
    pub fn matches(&self) -> Option<bool> {
        self.published.map(|published| published.value == self.count.value)
    }

    pub fn fields(&self) -> Fields {
        let mut fields = vec![("n", self.n.into()), ("count", exact(self.count.value))];
        fields.extend(run_fields(&self.count));
        fields.push(("published", self.published.map(|published| exact(published.value)).into()));
        fields.push(("matches", self.matches().into()));
        if let Some(Classes { of_eight, of_four, of_two, .. }) = self.classes {
            fields.extend([
                ("classes_of_8", exact(of_eight)),
                ("classes_of_4", exact(of_four)),
                ("classes_of_2", exact(of_two)),
            ]);
        }
        fields
    }

    fn describe(&self) -> String {
        let mut text = format!("{} = {}", self.name, grouped(self.count.value));
        if let Some(Classes { of_eight, of_four, of_two, .. }) = self.classes.filter(|_| self.n > 1)
        {
            text += &format!(
                " ({} of 8, {} of 4, {} of 2)",
                grouped(of_eight),
                grouped(of_four),
                grouped(of_two)
            );
        }
        format!("{text} {}", verdict(self.count.value, self.published))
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
        all.iter().filter(|counted| counted.matches() == Some(false)).collect();
    let right = all.iter().filter(|counted| counted.matches() == Some(true)).count();
    let mut line = match all.len() {
        1 => last.describe(),
        counts if right + wrong.len() == 0 => {
            format!("{counts} counts, none with a published value to compare with")
        }
        counts => format!(
            "{counts} counts, of which {right} match published values; {} = {}",
            last.name,
            grouped(last.count.value)
        ),
    };
    if let Some(method) = last.confirmed_by {
        line += &format!("; the {method} method agrees");
    }
    let seconds = all.iter().map(|counted| counted.count.elapsed.as_secs_f64()).sum();
    session.say(format_args!("{line}; {}{source}", how(&last.count, seconds)));
    wrong.iter().for_each(|counted| note(format_args!("error: {}", counted.describe())));
    Answer::done_if(wrong.is_empty())
}
