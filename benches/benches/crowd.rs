//! Prints the figures of the large crowds as a Markdown table.

use std::process::ExitCode;

use throng_benches::{Figure, crowd_figures};

fn main() -> ExitCode {
    if !throng_benches::is_timed_run() {
        return ExitCode::SUCCESS;
    }
    match crowd_figures() {
        Ok(figures) => {
            print_line("Figure", "Value");
            print_line("---", "---");
            figures.iter().for_each(print_figure);
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn print_figure(&Figure { name, value }: &Figure) {
    let value = value.map_or("unknown".into(), |value| {
        format!("{value:.*}", [100.0, 10.0, 1.0].iter().filter(|&&limit| value < limit).count())
    });
    print_line(name, &value);
}

fn print_line(name: &str, value: &str) {
    println!("| {name:44} | {value:7} |");
}
