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

func TestGrantSeveralForGood(t *testing.T) {
	m := scenario.NewMachine(t)
	m.AtTerminal("safegh grant @me stranger/widgets\\#1 'stranger/widgets#7' acme --always", "y\n")
	m.AtTerminal("safegh grant acme --always", "y\n")
	const (
		first = "until revoked\twrites to @me/*\n"
		last  = "until revoked\twrites to stranger/widgets#7\nuntil revoked\twrites to acme/*\n"
	)
	if out := m.Must("safegh grant"); out != first+"until revoked\twrites to stranger/widgets#1\n"+last {
		t.Errorf("the grants are listed as %q", out)
	}
	m.Expect("safegh label create urgent -R mona/widgets", 0)
	m.Must("safegh revoke @me 'stranger/widgets#1'")
	if out := m.Must("safegh grant"); out != last {
		t.Errorf("after revoking two, the grants are listed as %q", out)
	}
	m.Expect("safegh label create other -R mona/widgets", 3)

	m.Expect("safegh grant acme --always --for 1h", 1, "together")
	m.Expect("safegh grant --always", 1, "something to grant")
	m.Expect("safegh grant 'acme/widgets#7' --admin", 1, "an owner or a repository")
	r := m.AtTerminal("safegh grant https://github.com/acme/widgets/pull/8 --admin", "y\n")
	scenario.ExpectText(t, r.Stdout, "writes to acme/widgets, admin actions there")
}
