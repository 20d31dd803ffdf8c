package review_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestResolveBatch(t *testing.T) {
	const (
		batch    = "safegh pr resolve 7 --batch rows"
		first    = `{"match": "nil dereference"}`
		second   = `{"path": "cache.go", "line": 10}`
		resolved = "resolveReviewThread"
		both     = resolved + " " + resolved
		three    = both + " " + resolved
		// The fields are asked of the command, so that a new one is tried too.
		everyField = `"$(safegh pr threads --json 2>&1 | sed -n 's/.*one or more of //p' | tr -d ' ')"`
	)
	good, lineTwo := rows(first, second), scenario.Says("line 2 of the batch")
	scenario.Run(t, []scenario.Case{
		{Name: "lines", Setup: good, Line: batch, Writes: both, Requests: 4, Says: scenario.Says("widget.go:42", "cache.go:10")},
		{Name: "again", Setup: good, Before: batch, Line: batch, Says: scenario.Says("already resolved"), Requests: 1},
		{Name: "the same row twice", Setup: rows(first, first), Line: batch, Writes: resolved},
		{Name: "as Windows saves it", Setup: rows("\ufeff"+first+"\r", "\r", second+"\r"), Line: batch, Writes: both},
		{Name: "links", Line: "safegh pr threads --json url | safegh pr resolve --batch -", Writes: three},
		{Name: "places", Line: "safegh pr threads --json path,line --jq '.[]' | safegh pr resolve --batch -", Writes: three},
		{Name: "every field", Line: "safegh pr threads --all --json " + everyField + " | safegh pr resolve --batch -", Writes: three},
		{Name: "listed rows in a reply", Writes: replied,
			Line: `safegh pr threads --line 42 --json url,author --jq '.[] + {body: "Guarded."}' | safegh pr reply --batch -`},
		{Name: "reopened", Setup: good, Before: batch, Line: "safegh pr unresolve 7 --batch rows", Writes: "un" + resolved + " un" + resolved, Requests: 4},

		{Name: "no match", Setup: rows(first, `{"match": "race"}`), Line: batch, Rule: "no-match", Says: lineTwo},
		{Name: "ambiguous", Setup: rows(first, `{"match": "cache"}`), Line: batch, Rule: "ambiguous-match", Says: lineTwo},
		{Name: "nothing to pick by", Setup: rows(first, `{"author": "hubot"}`), Line: batch, Rule: "bad-batch", Says: lineTwo},
		{Name: "a body would be lost", Setup: rows(first, `{"line": 10, "body": "Bounded."}`), Line: batch, Rule: "bad-batch", Says: lineTwo},
		{Name: "a stranger's", Setup: rows(`{"path": "wobble.go"}`), Line: batch + " -R stranger/widgets", Rule: "foreign-owner"},
		{Name: "with a flag too", Setup: good, Line: batch + " --line 42", Code: 1},
		{Name: "dry run", Setup: good, Line: batch + " --dry-run", Says: scenario.Says("verdict: allow")},

		{Name: "a short limit is sat out", Setup: good, Line: batch, Writes: both,
			Faults: scenario.Faults(fakegithub.Fault{Query: resolved, RateLimit: fakegithub.Secondary})},
		{Name: "one is rejected", Setup: good, Line: batch, Code: 1, Writes: resolved, Says: scenario.Says("lines of the batch: 1\n"),
			Faults: scenario.Faults(fakegithub.Fault{Query: resolved, GraphQLError: "FORBIDDEN"})},
		{Name: "an unknown outcome stops it", Setup: good, Line: batch, Code: 5, Writes: resolved, Says: scenario.Says("stopped at line 2"),
			Faults: scenario.Faults(fakegithub.Fault{Query: resolved, Skip: 1, Status: 502})},
	})
}
