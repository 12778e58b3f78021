//! The `alquerque-engine` command.

fn main() -> std::process::ExitCode {
    alquerque_engine::main()
}
