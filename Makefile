# Entry points. Each installs what it lacks (on Debian and Ubuntu), builds, and runs.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory
TOOL := build/release/routecast
DATA := ../shared/data

.PHONY: tool demo package test test-all test-conda test-threads test-headers test-routes bench lint \
        configure configure-conda clean

tool: configure
	cmake --build --preset release --parallel $(JOBS) --target routecast_tool

demo: tool
ifneq ($(wildcard $(DATA)/roads/manhattan-midnight),)
	$(TOOL) simulate $(DATA)/trips/nyc/2015-01-10_00h_junctions.csv --roads $(DATA)/roads/manhattan-midnight \
	  --vehicles 2000 --seats 6 --max-wait 5 --max-detour 5 --policy greedy --out build/demo-run.json
else
	$(TOOL) generate --out build/demo-trips.csv --stations-out build/demo-stations.csv --roads-out build/demo.roads
	$(TOOL) simulate build/demo-trips.csv --roads build/demo.roads --vehicles 16 --stations build/demo-stations.csv \
	  --out build/demo-run.json
endif

package:
	@.ci/install build
	cmake --preset package
	cmake --build --preset package --parallel $(JOBS) --target package

test: configure
	cmake --build --preset release --parallel $(JOBS)
	ctest --preset release --parallel $(JOBS)

# `make bench ONLY=dispatch` times the features whose names match.
bench: configure
	@.ci/install bench
	cmake --build --preset release --parallel $(JOBS) --target routecast_tool bench_features
	python3 -B benchmarks/features '$(ONLY)'

# What CI has no time for. It needs micromamba. One failure does not stop the other parts.
test-all:
	$(MAKE) --keep-going test-headers test-conda test-routes test-threads

test-headers:
	@.ci/install build matrix
	python3 -B tests/headers/compile_alone.py $(JOBS) clang++-22 -isystem /usr/include/eigen3 \
	  --gcc-install-dir=$$(dirname $$(g++ -print-libgcc-file-name))

test-conda: configure-conda
	cmake --build --preset conda --parallel $(JOBS)
	ROUTECAST_PYTHON=$${ROUTECAST_PYTHON:-$(CURDIR)/build/python/bin/python} ctest --preset conda --parallel $(JOBS)

test-routes: configure-conda
	cmake --build --preset conda --parallel $(JOBS) --target routecast_tool
	cd build/conda && python3 -B ../../tests/consumer/test_routes.py -v

test-threads:
	@.ci/install build test matrix
	cmake --preset threads
	cmake --build --preset threads --parallel $(JOBS)
	ctest --preset threads --parallel $(JOBS)

lint:
	@.ci/install build lint
	.ci/lint $(JOBS)

configure:
	@.ci/install build $(filter test,$(MAKECMDGOALS))
	cmake --preset release

configure-conda:
	@.ci/install build test matrix
	.ci/conda packages
	[ -n "$$ROUTECAST_PYTHON" ] || .ci/conda python
	cmake --preset conda

clean:
	rm -rf build
