name: Rust
description: Selects stable Rust, and restores what this job built before.

runs:
  using: composite
  steps:
    - id: rust
      shell: bash
      run: |
        rustup toolchain install stable --profile default --no-self-update && rustup default stable
        echo "version=$(rustc --version | cut -d' ' -f2)" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cargo/registry
          target
        key: ${{ github.job }}-${{ runner.os }}-${{ runner.arch }}-${{ steps.rust.outputs.version }}-${{ hashFiles('Cargo.*') }}
