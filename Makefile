# SPDX-License-Identifier: GPL-2.0
# The work is done by scripts/. A line with ## is shown by "make help".

# Not ?=: a kernel developer's shell often has ARCH set for some other tree.
ARCH := x86_64
export KSRC LINUX CROSS_COMPILE DESTDIR
export PREFIX ?= /usr/local

.DEFAULT_GOAL := help
.PHONY: demo check test test-all lint bench tools install dist apply refresh clean help
.NOTPARALLEL:

demo: ## Build, boot, trace real work and say why it was slow; leaves traces and pictures in out/
	@scripts/demo $(ARCH)

check: ## The quick tests, for use between edits; about three minutes on a warm cache
	@scripts/test --quick $(ARCH)

test: ## Lint, check the series, and run the unit tests and kselftests in a guest
	@scripts/test $(ARCH)

test-all: ## Every test there is: all guests, stress, fuzzing, other configs, the release; takes hours
	@scripts/test --all

lint: ## Only checkpatch, shellcheck, sparse, W=1, clang-tidy and the structure of the code
	@scripts/lint

bench: ## Measure what each tracer adds to a workload, and time kfi report
	@status=0; for bench in bench bench-watch bench-kptrace bench-report; do \
		scripts/$$bench $(ARCH) || status=1; \
	done; exit $$status

tools: ## Build the kfi program and libkptrace in build/; needs no kernel build
	@scripts/tools build "CROSS_COMPILE=$$CROSS_COMPILE"

install: ## Install them under PREFIX, and /etc/kptrace.conf if there is none
	@scripts/tools install "CROSS_COMPILE=$$CROSS_COMPILE"

dist: ## Make the tarballs, the combined patch, the mbox and the Debian packages in out/dist/
	@scripts/dist

apply: ## Apply the series to the kernel tree KSRC, all or nothing
	@test -n "$$KSRC" || { echo 'usage: make apply KSRC=DIR' >&2; exit 2; }
	@scripts/series apply "$$KSRC"

refresh: ## Fold the real files into patches/
	@scripts/series refresh

clean: ## Remove build/ and out/; the kernels in ~/.cache/kfi stay
	rm -rf build out

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  ARCH=arm64     the guest of demo, check, test and bench (default x86_64; also arm)'
	@echo '  LINUX=7.3      its kernel (default 6.12; also a sublevel, such as 6.12.38)'
	@echo '  KSRC=DIR       a Linux tree or tarball to use instead'
	@echo '  CROSS_COMPILE= the prefix of the compiler for tools and install, such as aarch64-linux-gnu-'
	@echo '  PREFIX=DIR     where install puts the tools (default /usr/local), under DESTDIR if set'
	@echo '  scripts/vm     a shell or a command in the guest; see scripts/vm --help'
