fn main() -> std::process::ExitCode {
    plyline::train()
}
