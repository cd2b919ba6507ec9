# Short ways in, for Debian and Ubuntu. The build itself is CMake's.
JOBS ?= $(shell nproc)

# A build folder keeps the generator that it was made with.
configure = cmake -S . -B build $(if $(wildcard build/CMakeCache.txt),,-G Ninja)

.PHONY: all demo test lint clean
.NOTPARALLEL:

all:
	scripts/install-packages build backends
	$(configure)
	cmake --build build --parallel $(JOBS) --target paceline

demo: all
	build/paceline run

test:
	scripts/install-packages build backends test
	$(configure) -DPACELINE_TESTS=ON
	cmake --build build --parallel $(JOBS)
	ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error

# Also needs ruff and mypy, which .ci/run gets from conda-forge.
lint:
	scripts/install-packages build backends test lint
	.ci/lint

clean:
	rm -rf build
