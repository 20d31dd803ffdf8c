package owners_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/owners"
)

func TestJudge(t *testing.T) {
	t.Parallel()
	github := startGitHub(t)
	lookUp := func(token, name string) owners.Place {
		return resolveOne(t.Context(), resolverFor(github, token), owners.Target{Kind: owners.Repository, Key: name})
	}
	checkout := func(token, origin string) owners.Scope {
		live := lookUp(token, origin)
		return owners.Scope{Origin: named(origin), Live: &live}
	}
	var (
		own       = owners.Place{Name: named("acme/gadgets")}
		foreign   = owners.Place{Name: named("stranger/site")}
		down      = owners.Place{Target: owners.Target{Key: "I_1"}, Err: errors.New("no route")}
		inWidgets = checkout(fakegithub.Token, widgets)
	)
	const (
		outside = "stranger/site is outside the checkout's owner, acme, and is not allowed"
		grant   = "The user can allow it, at a terminal: safegh grant stranger/site"
		retry   = "Nothing was sent, so the same command is safe to run again once GitHub answers."
	)
	for _, c := range []struct {
		name         string
		scope        owners.Scope
		place        owners.Place
		owner        string // that the checkout confers
		rule, reason string // "" if the write passes
		hints        []string
	}{
		{name: "the same owner", scope: inWidgets, place: own, owner: "acme"},
		{name: "in another letter case", scope: inWidgets, place: owners.Place{Name: named("ACME")}, owner: "acme"},
		{name: "an App has no permission", scope: checkout(fakegithub.ActionsToken, widgets), place: own, owner: "acme"},
		{name: "an allowed owner", scope: owners.NewScope(named(widgets), named("stranger")), place: foreign, owner: "acme"},
		{name: "allowed with no checkout", scope: owners.NewScope(owners.Name{}, named("stranger/site")), place: foreign},
		{name: "a foreign owner", scope: inWidgets, place: foreign, owner: "acme", rule: "foreign-owner", reason: outside, hints: []string{grant}},
		{
			name: "a sibling of what is allowed", scope: owners.NewScope(named(widgets), named("stranger/docs")), place: foreign, owner: "acme",
			rule: "foreign-owner", reason: outside, hints: []string{grant},
		},
		{
			name: "the same login on another host", scope: inWidgets, place: owners.Place{Name: owners.Name{Host: "ghes.corp", Owner: "acme"}},
			owner: "acme", rule: "foreign-owner", reason: "ghes.corp/acme is outside the checkout's owner, acme, and is not allowed",
			hints: []string{"The user can allow it, at a terminal: safegh grant ghes.corp/acme"},
		},
		{
			name: "a checkout that moved to a stranger", scope: checkout(fakegithub.Token, "acme/moved"), place: foreign, rule: "foreign-owner",
			reason: "stranger/site is not allowed, and this account can only read the checkout's repository, stranger/moved", hints: []string{grant},
		},
		{
			name: "no checkout", scope: owners.Scope{NoCheckout: errors.New("not in one")}, place: foreign, rule: "no-checkout",
			reason: "stranger/site is not allowed, and there is no checkout to take an owner from: not in one",
			hints:  []string{"The same command passes in a checkout whose origin belongs to stranger.", grant},
		},
		{
			name: "the zero scope", place: foreign,
			rule: "foreign-owner", reason: "stranger/site is not allowed, and no checkout is given", hints: []string{grant},
		},
		{
			name: "a broker", scope: owners.Scope{Brokered: true, Origin: named("stranger/site")}, place: foreign,
			rule: "foreign-owner", reason: "stranger/site is not among the targets that the broker allows", hints: []string{grant},
		},
		{
			name: "a checkout that cannot be looked up", scope: owners.Scope{Origin: named(widgets), Live: &down}, place: own,
			rule: "unknown-target", reason: "the checkout's repository acme/widgets could not be looked up: no route", hints: []string{retry},
		},
		{
			name: "a target that cannot be looked up", scope: inWidgets, place: down, owner: "acme",
			rule: "unknown-target", reason: "the owner of I_1 could not be established: no route", hints: []string{retry},
		},
		{
			name: "a target that is not there", scope: inWidgets, place: lookUp(fakegithub.Token, "acme/none"), owner: "acme", rule: "unknown-target",
			reason: "the owner of acme/none could not be established: GitHub finds no such thing, or this token cannot see it",
			hints:  []string{"This shows the repository that the checkout works on: safegh repo view"},
		},
	} {
		if owner, ok := c.scope.Owner(); owner.String() != c.owner || ok != (c.owner != "") {
			t.Errorf("%s: the owner is %q (%v), want %q", c.name, owner, ok, c.owner)
		}
		var got owners.Decision
		if refusal := c.scope.Judge(c.place); refusal != nil {
			got = *refusal
		}
		if got.Rule != c.rule || got.Reason != c.reason || !slices.Equal(got.Hints, c.hints) {
			t.Errorf("%s: got %s, %q, %q\nwant %s, %q, %q", c.name, got.Rule, got.Reason, got.Hints, c.rule, c.reason, c.hints)
		}
	}
}

func TestWaysOn(t *testing.T) {
	scope := owners.NewScope(named(widgets))
	scope.Instead = func(foreign owners.Name) []string { return []string{"Not " + foreign.Repo} }
	want := []decision.Way{
		{Kind: decision.Grant, Says: "The user can allow it", Command: "safegh grant stranger/site"},
		{Says: "Not site"},
	}
	for _, scope.Brokered = range []bool{false, true} {
		if got := scope.Judge(owners.Place{Name: named("stranger/site")}).Ways; !slices.Equal(got, want) {
			t.Errorf("brokered: %v; got %+v, want %+v", scope.Brokered, got, want)
		}
	}
}
