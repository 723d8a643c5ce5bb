# Every target does its own set-up, in .venv. It needs Python 3.11 or newer, a C compiler and make.

PYTHON ?= python3
BIN := .venv/bin
OLD ?= HEAD~1
NEW ?= HEAD
CORE := setup.py $(shell find cext -name '*.pyx' -o -name '*.pxd' -o -name '*.h') \
	$(wildcard engine/games/*.py engine/kit/*.py engine/kit/compiler/*.py engine/kit/compiler/*.h)
CORE_TESTS := tests/kit/test_derived.py tests/games tests/search tests/exact tests/vector tests/net/test_network.py tests/learn/test_selfplay.py \
	$(addprefix tests/plugins/test_,python_games.py compiled_games.py libraries.py check.py digest.py failures.py)
THREAD_TESTS := tests/search/test_limits.py tests/vector/test_vector_env.py::test_the_seed_alone_decides_the_games_on_any_number_of_threads -k "not ctrl_c"
# Sanitizers check memory, not strength or counts, and make the slow tests many times slower.
# Their reports go straight to standard error, so only Python's own output is captured.
SANITIZED := -m pytest -q -p no:benchmark --capture=sys -m "not slow"

.PHONY: demo test lint gates instructions benchmarks bench sanitize sanitize-memory sanitize-threads clean

demo: .venv/core
	$(BIN)/analyze examples/centerpede.json

# Many tests wait for a browser or a process, so there is a worker more than there are cores.
test: .venv/core .venv/tools
	$(BIN)/pytest -q --dist worksteal -n $$($(BIN)/python -c "from trellis.search.engine import usable_cores; print(usable_cores() + 1)")

# mypy and import-linter need a folder named like the package, which only a build has.
lint: .venv/core .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $$(git ls-files '*.pyx' '*.pxd' ':!tests/released')
	rm -rf build/typed && $(BIN)/python setup.py -q build_py --build-lib build/typed
	cd build/typed && ../../$(BIN)/mypy --strict --config-file ../../pyproject.toml -p trellis
	cd build/typed && ../../$(BIN)/lint-imports --config ../../pyproject.toml --no-cache
	MYPYPATH=build/typed $(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --allowlist .ci/stubtest-allowlist \
		$$(git ls-files 'cext/*.pyi' | sed 's/^/trellis./; s/\.pyi$$//; s|/|.|g')

gates: .venv/core .venv/tools
	$(BIN)/pytest -q bench -m "not timing" --benchmark-json=build/benchmarks.json --benchmark-quiet

instructions: .venv/core .venv/tools
	$(BIN)/python -m bench.instructions

benchmarks: .venv/core .venv/tools
	$(BIN)/pytest -q bench --benchmark-json=build/benchmarks.json --benchmark-columns=min,rounds $(FLAGS)

bench: .venv/core .venv/tools
	$(BIN)/python -m bench.compare $(OLD) $(NEW)

sanitize: sanitize-memory sanitize-threads

# $(call build-with,NAME,FLAGS) builds the variant that this processor runs into build/NAME/lib.
build-with = TRELLIS_VARIANT=$$($(BIN)/python -c "from trellis.cext import variant; print(variant.NAME)") \
	TRELLIS_CFLAGS="-O1 -g1 -fno-omit-frame-pointer $(2)" LDFLAGS="$(2)" \
	$(BIN)/python setup.py -q build --build-base build/$(1) --build-lib build/$(1)/lib
runtime = $$($(CC) -print-file-name=$(1))

sanitize-memory: .venv/core .venv/tools
	$(call build-with,asan,-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all --coverage -fprofile-update=single)
	find build/asan -name '*.gcda' -delete
	PYTHONPATH=$(CURDIR)/build/asan/lib ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$(call runtime,libasan.so) $(call runtime,libstdc++.so)" $(BIN)/python $(SANITIZED) -n auto $(CORE_TESTS)
	$(BIN)/python .ci/all_modules_ran.py build/asan

# ThreadSanitizer does not start where the kernel randomises many bits of an address, so that is switched off if it can be.
sanitize-threads: .venv/core .venv/tools
	$(call build-with,tsan,-fsanitize=thread)
	$$(setarch -R true && echo setarch -R) env PYTHONPATH=$(CURDIR)/build/tsan/lib TSAN_OPTIONS=halt_on_error=1 \
		LD_PRELOAD=$(call runtime,libtsan.so) $(BIN)/python $(SANITIZED) $(THREAD_TESTS)

clean:
	rm -rf .venv build dist *.egg-info $$(find cext -name avx2 -o -name '*.so')

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml $(CORE) | $(BIN)/pip
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q engine cli cext
	touch $@

# The extras are listed from pyproject.toml, since asking pip for them would compile the core again.
.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/python -c "import tomllib; extras = tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']; \
		print(*(need for needs in extras.values() for need in needs), sep='\n')" > .venv/tools.txt
	$(BIN)/pip install -q -r .venv/tools.txt
	touch $@

# The tests with other versions, which CI does not try. Each set has an environment and a build of its own, in
# build/lowest and build/newest. Delete those to start afresh. TESTS picks what to run: `make test-lowest TESTS=tests/cli`.

TESTS ?= -n auto
UV := build/uv/bin/uv
NEEDS := pyproject.toml $(addprefix --extra ,test cluster web pettingzoo compiler)

.PHONY: test-lowest test-newest

# Setuptools builds beside the sources, so it gets links to them. Only compiled files are kept from the last run.
test-lowest test-newest: test-%: build/%/needs.txt
	mkdir -p build/$*/source
	find build/$*/source -path '*/source/build/lib*' -type f ! -name '*.so' -delete
	ln -sf $(addprefix $(CURDIR)/,cext cli engine setup.py pyproject.toml README.md LICENSE) build/$*/source
	$(UV) pip install -q --python build/$*/env --no-build-isolation --no-deps --reinstall build/$*/source
	build/$*/env/bin/python -m pytest -q $(TESTS)

build/lowest/needs.txt: pyproject.toml | $(UV)
	$(UV) venv -q --allow-existing --python $(PYTHON) $(@D)/env
	$(UV) pip install -q --python $(@D)/env --upgrade --resolution lowest-direct -r $(NEEDS) --extra openspiel
	$(UV) pip install -q --python $(@D)/env pip
	$(UV) pip freeze -q --python $(@D)/env > $@

# OpenSpiel's wheels come months after a new Python, and its source needs Clang.
build/newest/needs.txt: pyproject.toml | $(UV) build/newest/env
	$(UV) pip install -q --python $(@D)/env --upgrade -r $(NEEDS)
	$(UV) pip install -q --python $(@D)/env --only-binary open-spiel -r pyproject.toml --extra openspiel \
		|| echo "OpenSpiel has no wheel for this Python, so its tests are skipped"
	$(UV) pip install -q --python $(@D)/env pip
	$(UV) pip freeze -q --python $(@D)/env > $@

# The web board's main paths in Firefox, which CI does not try either.
.PHONY: test-firefox
test-firefox: .venv/core .venv/tools | build/firefox
	$(BIN)/pip install -q selenium
	FIREFOX_BIN=$(CURDIR)/build/firefox/bin $(BIN)/pytest -q tests/web/firefox.py

build/firefox:
	micromamba create -q -y -p $(CURDIR)/$@ --override-channels -c conda-forge firefox geckodriver

build/newest/env:
	micromamba create -q -y -p $(CURDIR)/$@ --override-channels -c conda-forge python

$(UV):
	$(PYTHON) -m venv build/uv
	build/uv/bin/pip install -q uv
