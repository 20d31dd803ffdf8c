package storetest

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/internal/xdg"
)

// Users have files like those in testdata/v1, so every release must read them. A new format gets a new folder.
func TestVersion1OpensWhole(t *testing.T) {
	home := scratchHome(t)
	check(t, os.CopyFS(home, os.DirFS("testdata/v1")))
	expect := func(what string, got any, want string) {
		t.Helper()
		if fmt.Sprint(got) != want {
			t.Errorf("%s:\n got %v\nwant %s", what, got, want)
		}
	}

	p, refusal := policy.Load(filepath.Join(home, "checkout"))
	if refusal != nil {
		t.Fatal(refusal)
	}
	allows := func(entry string) bool { target, _ := policy.ParseTarget(entry); return p.Allows(target.Name) }
	expect("allow", []bool{allows("acme-labs/any"), allows("stranger/widgets"), allows("ghes.corp/tools/any"), allows("tools/any")}, "[true true true false]")
	expect("account", slices.DeleteFunc(slices.Clone(policy.AccountKinds), func(kind string) bool { return !p.AllowsAccount(kind) }), "[gists forks keys]")
	expect("protect", p.Protect, fmt.Sprintf("[%s/video/blobs %[1]s/checkout/data]", home))
	expect("rules", []any{p.Verdict("discarded-output", repo.Name{}), p.Verdict("rsync-delete", repo.Name{})}, "[warn ask]")
	expect("run", []uint64{p.Caps().Tasks, p.Caps().Memory.Bytes(100), p.Caps().Swap.Bytes(100)}, "[4096 50 1073741824]")
	expect("the hook's", []any{p.Scary, p.Locks, p.Notes, len(p.Custom), len(p.Logs)}, "[[--wipe] [run/*.pid] [] 1 1]")
	custom, log := p.Custom[0], p.Logs[0]
	expect("custom", []any{custom.Program, custom.Words, custom.Verdict, custom.Message}, "[terraform [destroy] ask Infrastructure is removed by hand.]")
	expect("logs", []any{log.File, log.Covers}, "[CHANGELOG.md [src/**]]")

	grants, err := policy.Grants(time.Now())
	check(t, err)
	expect("grants", grants, "[writes to acme/widgets, admin actions there writes to ghes.corp/partner/*, what bad-body stops there writes to the account's keys]")

	at := time.Date(2026, 1, 2, 3, 4, 5, 678e6, time.UTC)
	entries, err := journal.Recent(10)
	check(t, err)
	if len(entries) != 3 || entries[0].UID == nil {
		t.Fatalf("the journal holds %+v", entries)
	}
	expect("uid", *entries[0].UID, "1000")
	for i, want := range []string{
		"[1 MFRGGZDFMZT4 4s failed POST /repos/acme/widgets/labels acme/widgets   GitHub answered HTTP 422: Validation Failed]",
		"[1 MFRGGZDFMZT3 3s sent addComment acme/widgets#7  https://github.com/acme/widgets/pull/7#issuecomment-1 ]",
		"[1 MFRGGZDFMZT2 2s refused addComment stranger/widgets#1 foreign-owner  stranger/widgets is outside the checkout's owner, acme, and is not allowed]",
	} {
		e := entries[i]
		expect("journal", []any{e.Version, e.ID, e.Time.Sub(at), e.Outcome, e.Action, e.Target, e.Rule, e.URL, e.Detail}, want)
	}

	packed, err := os.Open("testdata/v1/seen-ids.v1.gz") // the table is 8 MB, nearly all zeros
	check(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	check(t, err)
	table, err := io.ReadAll(unpacked)
	check(t, errors.Join(err, os.WriteFile(filepath.Join(xdg.StateDir(), "seen-ids.v1"), table, 0o600)))
	missing := func(host string, after time.Duration) []string {
		ids, err := seen.Missing(host, []string{"PR_kwDOKbknBc4puScP", "700000034", "MDU6SXNzdWUx"}, at.Add(after))
		check(t, err)
		return ids
	}
	expect("unseen on github.com", missing("github.com", 23*time.Hour), "[MDU6SXNzdWUx]")
	expect("unseen on ghes.corp", missing("ghes.corp", 0), "[PR_kwDOKbknBc4puScP 700000034]")
	expect("unseen a day later", len(missing("github.com", 25*time.Hour)), "3")
}

// Only the grants have a second version.
func TestVersion2OpensWhole(t *testing.T) {
	check(t, os.CopyFS(scratchHome(t), os.DirFS("testdata/v2")))
	p, refusal := policy.Load("")
	if refusal != nil {
		t.Fatal(refusal)
	}
	widgets := repo.FromFullName(repo.PublicHost, "stranger/widgets")
	got := []bool{
		p.AllowsConversation(widgets, 1), p.AllowsConversation(widgets, 2), p.Allows(widgets),
		p.AllowsViewer("ghes.corp"), p.AllowsViewer(repo.PublicHost),
	}
	if want := []bool{true, false, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
