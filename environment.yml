# For building and using paceline without root; docs/installing.md has the steps.
name: paceline
channels:
  - conda-forge
  - nodefaults
dependencies:
  # paceline, and the benchmarks that it builds
  - gxx>=12,<15 # nvcc 12.8 refuses a later one
  - cmake>=3.25
  - ninja
  - git
  # paceline alone. Chart.js comes through npm.
  - cli11
  - fmt
  - libarchive
  - libboost-devel
  - libcurl
  - nlohmann_json
  - nodejs
  - openssl
  - re2
  - sqlitecpp
  - tomlplusplus
  - yaml
  # variants, Google Benchmark sources and figures
  - benchmark
  - eigen
  - gnuplot
  - libhwy
  - openblas
