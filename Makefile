# A thin layer over CMakePresets.json; docs/building.md explains it. CMAKE_FLAGS goes to the configure step.
CMAKE_FLAGS ?=
BENCH_FLAGS ?= --node
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?=
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export JOBS CMAKE_FLAGS

# Only Jolt's own folder is named, so that its prefix cannot supply any other library.
JOLT = $(CURDIR)/build/peers/lib/cmake/Jolt
configure = @cmake --preset $(1) --log-level=WARNING $(if $(shell ls "$(JOLT)" 2>/dev/null),"-DJolt_DIR=$(JOLT)") $(CMAKE_FLAGS)

.PHONY: all demo test install package web playground gallery sanitize test-ports test-web test-install windows fuzz \
	blender bench bench-web lint format clean peers judges
.NOTPARALLEL:

all:
	@scripts/install-packages.sh build view
	$(call configure,default)
	cmake --build build

demo:
	@scripts/install-packages.sh build
	$(call configure,default)
	cmake --build build --target limber-demo
	@build/bin/limber-demo "$(CURDIR)/build/demo.gif"

test: judges
	@scripts/install-packages.sh build view test
	$(call configure,test)
	cmake --build build
	ctest --preset test -j $(JOBS)

install:
	@scripts/install-packages.sh build view
	$(call configure,default)
	cmake --build build --target limber-installed
	cmake --install build --strip --prefix "$(PREFIX)"

package:
	scripts/package.sh

web:
	scripts/build-web.sh

playground: web
	npm --prefix web run playground

gallery:
	scripts/gallery.sh

test-ports:
	scripts/test-ports.sh

test-web: web
	npm --prefix web test

test-install:
	test/install/run.sh

windows:
	scripts/test-windows.sh

sanitize: judges
	@scripts/install-packages.sh build view test sanitize
	scripts/build-sanitized.sh
	scripts/run-sanitized.sh $(JOBS)

fuzz:
	@scripts/install-packages.sh build test sanitize
	scripts/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_TARGETS)

blender:
	@scripts/install-packages.sh build blender
	$(call configure,default)
	cmake --build build --target limber-tool
	test/judges/blender.sh build/bin/limber

bench: peers
	@scripts/install-packages.sh build
	$(call configure,default)
	cmake --build build --target limber-bench
	build/bin/limber-bench $(BENCH_FLAGS)

bench-web:
	scripts/bench-web.sh

lint: judges web
	@scripts/install-packages.sh build view test format lint
	@scripts/install-npm.sh benchmark/node
	$(call configure,test)
	cmake --build build
	scripts/lint.sh $(JOBS)

format:
	@scripts/install-packages.sh format
	scripts/list-sources.sh | xargs clang-format -i

clean:
	rm -rf build test/judges/node_modules benchmark/node/node_modules benchmark/node/dist web/node_modules web/dist

peers:
	@scripts/install-packages.sh peers node
	@scripts/install-npm.sh benchmark/node
	@! command -v npm >/dev/null || npm --prefix benchmark/node run --silent build
	@scripts/install-peers.sh build/peers

judges:
	@scripts/install-packages.sh node
	@scripts/install-npm.sh test/judges
