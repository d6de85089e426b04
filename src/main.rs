fn main() -> std::process::ExitCode {
    plyline::run()
}
