package main_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestGrant(t *testing.T) {
	m := scenario.NewMachine(t)
	expect := func(line string, code int) {
		t.Helper()
		if r := m.Run(line); r.Code != code {
			t.Errorf("%s: want exit %d\n%s", line, code, r)
		}
	}
	grant := func(args, answer string, code int) {
		t.Helper()
		if r := m.AtTerminal("safegh grant "+args, answer); r.Code != code {
			t.Fatalf("grant %s: want exit %d\n%s", args, code, r)
		}
	}
	const foreign = scenario.Comment + " -R stranger/widgets"

	grant("stranger/widgets", "\n", 2)
	expect(foreign, 3)
	grant("stranger/widgets --for 1ns", "y\n", 0)
	expect(foreign, 3)
	grant("stranger/widgets", "y\n", 0)
	expect(foreign, 0)
	expect("safegh issue close 1 -R stranger/moved", 3)
	if out := m.Must("safegh grant"); strings.Count(out, "stranger/widgets") != 1 {
		t.Errorf("the grants are listed as %q", out)
	}

	grant("acme/gadgets --admin --for 1d", "yes\n", 0)
	expect("safegh repo archive acme/widgets --yes", 3)
	expect("safegh repo archive acme/gadgets --yes", 0)
	grant("--rule bad-body --account gists", "y\n", 0)
	expect("safegh pr comment 7 --body test && safegh gist create README.md", 0)

	expect("safegh revoke stranger", 0)
	expect(foreign, 3)
	expect("safegh pr comment 7 --body test", 0)
	expect("safegh revoke", 0)
	expect("safegh pr comment 7 --body test", 3)
}
