package joblog

import (
	"regexp"
	"strings"
)

// A kind is what a line says about a failure.
type kind int

const (
	ordinary  kind = iota
	pass           // something went well, so the lines around it explain nothing
	chatter        // progress, or a stack frame that is not the project's
	suspicion      // the word for an error, which passing runs print too
	cause          // a tool's own report of a failure
)

// A sign is how a kind of line is known.
type sign struct {
	kind    kind
	word    string // that the line must hold, which is far cheaper to test than the pattern
	pattern *regexp.Regexp
	before  int // how many of the lines before it belong to it
}

var re = regexp.MustCompile

// The first sign that fits a line counts.
var signs = []sign{
	// go test
	{kind: pass, word: "--- ", pattern: re(`^\s*--- (?:PASS|SKIP)`)},
	{kind: pass, word: "=== RUN", pattern: re(`^=== RUN`)},
	{kind: pass, word: "ok ", pattern: re(`^ok\s`)},
	{kind: chatter, word: "=== ", pattern: re(`^=== (?:PAUSE|CONT|NAME)`)},
	{kind: chatter, word: "[no test files]", pattern: re(`^\?`)},
	{kind: chatter, word: "go: downloading", pattern: re(`^go: `)},
	{kind: chatter, word: "testing.", pattern: re(`^(?:created by )?testing\.|^\t\S*testing/testing\.go:`)},
	{kind: chatter, word: "panic", pattern: re(`^panic\(|^\t\S*runtime/panic\.go:`)},
	{kind: cause, word: "--- FAIL", pattern: re(`^\s*--- FAIL`), before: 3},
	{kind: cause, word: "panic: ", pattern: re(`^panic: `)},
	{kind: cause, word: "fatal error: ", pattern: re(`^fatal error: `)},
	{kind: cause, word: "DATA RACE", pattern: re(`^WARNING: `)},
	{kind: cause, word: ".go:", pattern: re(`^\S+\.go:\d+:\d+: `), before: 1},

	// go test and jest
	{kind: pass, word: "PASS", pattern: re(`^\s*PASS\b`)},
	{kind: cause, word: "FAIL", pattern: re(`^\s*FAIL(?:ED)?:?\s`)},

	// jest
	{kind: pass, word: "✓", pattern: re(`^\s*✓`)},
	{kind: suspicion, word: "● Console", pattern: re(`^\s*● Console$`)},
	{kind: cause, word: "● ", pattern: re(`^\s*● `)},
	{kind: chatter, word: "node_modules", pattern: re(`^\s+at `)},
	{kind: chatter, word: "node:internal", pattern: re(`^\s+at `)},

	// node --test and others that speak TAP
	{kind: pass, word: "ok ", pattern: re(`^\s*ok \d|^\s*not ok \d.* # TODO`)},
	{kind: cause, word: "not ok ", pattern: re(`^\s*not ok \d`)},

	// pytest
	{kind: pass, word: " PASSED", pattern: re(`::.* PASSED`)},
	{kind: cause, word: "___ ", pattern: re(`^_{3,} .+ _{3,}$`)},
	{kind: cause, word: "E  ", pattern: re(`^E {2,}\S`), before: 3},
	{kind: cause, word: "Traceback", pattern: re(`^Traceback \(most recent call last\)`)},

	// cargo
	{kind: pass, word: " ... ok", pattern: re(`^test .* ok$`)},
	{kind: chatter, word: " v", pattern: re(`^\s+(?:Compiling|Checking|Downloaded|Downloading) \S+ v\d`)},
	{kind: chatter, word: "/rustc/", pattern: re(`^\s+at /rustc/`)},
	{kind: chatter, word: "::", pattern: re(`^\s+\d+: (?:core|std|__rustc)::`)},
	{kind: cause, word: "panicked at", pattern: re(`^thread `), before: 2},
	{kind: cause, word: "error", pattern: re(`^error(?:\[\w+\])?: `)},

	// tsc and other compilers
	{kind: cause, word: "error TS", pattern: re(`\berror TS\d+: `)},
	{kind: cause, word: "error: ", pattern: re(`^\S+:\d+:\d+: (?:fatal )?error: `)},

	// npm and pip
	{kind: chatter, word: "npm ", pattern: re(`^npm (?:warn|WARN) deprecated`)},
	{kind: cause, word: "npm ", pattern: re(`^npm (?:error|ERR!) `)},
	{kind: cause, word: "ERROR: ", pattern: re(`^ERROR: (?:Could not|No matching|Cannot install|Failed|Resolution)`)},

	// make, which with -k or -j goes on printing long after a recipe has failed
	{kind: suspicion, word: ": *** ", pattern: re(`^g?make(?:\[\d+\])?: `), before: 6},

	// anything else
	{kind: suspicion, word: "rror", pattern: re(`(?:Error|\berror)[:\]]`), before: 3},
	{kind: suspicion, word: "ERROR", pattern: re(`\bERROR\b`), before: 3},
	{kind: suspicion, word: "FAIL", pattern: re(`\bFAIL(?:ED|URE)\b`), before: 3},
	{kind: suspicion, word: "Exception", pattern: re(`Exception(?::| in )`)},
	{kind: suspicion, word: "fatal: ", pattern: re(`^fatal: `), before: 3},
	{kind: suspicion, word: "not found", pattern: re(`: (?:command )?not found$`)},
}

func signOf(text string) sign {
	for _, s := range signs {
		if strings.Contains(text, s.word) && s.pattern.MatchString(text) {
			return s
		}
	}
	return sign{kind: ordinary}
}
