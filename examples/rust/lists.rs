//! A calculator of lists, on Tenure's C API and with no crates.
//!
//! usage: lists EXPRESSION...
//!        lists -o EXECUTABLE EXPRESSION
//!
//! An expression is in postfix form, as in "100 upto squares sum". The first form runs each in the
//! JIT, and removes it again.

mod tenure;

use std::{env, path::Path, process::ExitCode};

/// An even word is a number, shifted left. An odd one is a pair's address plus 1.
const TAGS: &str = r#"{"version": 1, "name": "lists", "extends": "tenure",
                       "tag_mask": 1, "immediate": {"mask": 1, "equals": 0}}"#;

const VALUE: &str = "ptr addrspace(1)";

/// The functions of library.ll, each with what it takes and gives.
const WORDS: [(&str, &[Kind], Kind); 4] = [
    ("upto", &[Kind::Number], Kind::List),
    ("squares", &[Kind::List], Kind::List),
    ("append", &[Kind::List, Kind::List], Kind::List),
    ("sum", &[Kind::List], Kind::Number),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    List,
}

/// The function `evaluate`, which computes the expression.
fn translate(expression: &str) -> tenure::Result<String> {
    let mut ir = String::from("define i64 @evaluate() gc \"tenure\" {\n");
    let mut stack: Vec<(Kind, usize)> = Vec::new();
    for (index, word) in expression.split_whitespace().enumerate() {
        let (callee, arguments, result) = if let Ok(number) = word.parse::<u32>() {
            ("tenure.tag", vec![format!("i64 {number}")], Kind::Number)
        } else {
            let known = WORDS.iter().find(|each| each.0 == word);
            let &(name, takes, gives) = known.ok_or(vec![format!("'{word}' is not a word")])?;
            let operands = stack.split_off(stack.len().saturating_sub(takes.len()));
            if !operands.iter().map(|each| &each.0).eq(takes) {
                return Err(vec![format!("'{word}' has the wrong operands")]);
            }
            let names = operands.iter().map(|each| format!("{VALUE} %v{}", each.1));
            (name, names.collect(), gives)
        };
        let arguments = arguments.join(", ");
        ir += &format!("  %v{index} = call {VALUE} @{callee}({arguments})\n");
        stack.push((result, index));
    }
    let [(Kind::Number, last)] = stack[..] else {
        return Err(vec![format!("'{expression}' must leave one number")]);
    };
    Ok(ir + &format!("  %n = call i64 @tenure.untag({VALUE} %v{last})\n  ret i64 %n\n}}\n"))
}

fn declarations() -> String {
    let mut ir = format!("declare {VALUE} @tenure.tag(i64)\ndeclare i64 @tenure.untag({VALUE})\n");
    for (name, takes, _) in WORDS {
        let parameters = vec![VALUE; takes.len()].join(", ");
        ir += &format!("declare {VALUE} @{name}({parameters})\n");
    }
    ir
}

const LIBRARY: &str = include_str!("library.ll");

const MAIN: &str = r#"
@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %n = call i64 @evaluate()
  call i32 (ptr, ...) @printf(ptr @format, i64 %n)
  ret i32 0
}"#;

fn run(arguments: &[String]) -> tenure::Result<()> {
    let compiler = tenure::Compiler::new(TAGS)?;
    if let [flag, output, expression] = arguments {
        if flag == "-o" {
            let program = [LIBRARY, &translate(expression)?, MAIN].concat();
            return compiler.build(&program, Path::new(output));
        }
    }
    let mut jit = compiler.jit()?;
    jit.add(LIBRARY)?;
    for expression in arguments {
        let module = jit.add(&(declarations() + &translate(expression)?))?;
        println!("{}", unsafe { jit.function("evaluate")?.call() });
        jit.remove(module)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(errors) = run(&env::args().skip(1).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{}", errors.join("\n"));
    ExitCode::FAILURE
}
