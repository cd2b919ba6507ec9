# Short ways in, for Debian and Ubuntu. The build itself is CMake's.
JOBS ?= $(shell nproc)

# A build folder keeps the generator that it was made with.
configure = cmake -S . -B build $(if $(wildcard build/CMakeCache.txt),,-G Ninja)
ctest = ctest --parallel $(JOBS) --output-on-failure --no-tests=error
slow = '$(shell paste -sd '|' tests/slow-tests)'

.PHONY: all demo test-programs test test-slow sanitized-programs test-sanitized lint clean
.NOTPARALLEL:

all:
	scripts/install-packages build backends
	$(configure)
	cmake --build build --parallel $(JOBS) --target paceline

demo: all
	build/paceline run

test-programs:
	scripts/install-packages build backends test
	$(configure) -DPACELINE_TESTS=ON
	cmake --build build --parallel $(JOBS)

test: test-programs
	$(ctest) --test-dir build --exclude-regex $(slow)

# Tests are skipped without Futhark, SYCL or the testbed; .ci/run gets and names them.
test-slow: test-programs node_modules
	scripts/install-packages pages
	$(ctest) --test-dir build --tests-regex $(slow)
	node --test tests/pages/page_test.js

sanitized-programs:
	scripts/install-packages build backends test
	cmake --preset sanitize -DPACELINE_SHARED_BUILDS='$(CURDIR)/build/tests/shared-builds'
	cmake --build build/sanitize --parallel $(JOBS)

# A sanitizer's own exit status is 1, which is also that of a failed case.
test-sanitized: sanitized-programs
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 $(ctest) --test-dir build/sanitize --exclude-regex $(slow)

node_modules: package-lock.json
	command -v npm >/dev/null || scripts/install-packages node
	npm ci --no-audit --no-fund
	touch $@

# Also needs ruff, mypy and actionlint, which .ci/run gets from conda-forge.
lint: node_modules
	scripts/install-packages build backends test lint
	.ci/lint

clean:
	rm -rf build
