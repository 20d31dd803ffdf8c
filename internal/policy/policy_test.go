package policy_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
)

const sample = `# Mine
allow = ["acme-labs/*", "stranger/widgets"]
account = ["gists"]
protect = ["~/video"]

[rules]
primary-checkout = "deny"
rsync-delete = "off"
`

// load reads the given files, named from the home folder, with home/checkout as the checkout.
func load(t *testing.T, files map[string]string) (*policy.Policy, *decision.Decision) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return policy.Load(filepath.Join(home, "checkout"))
}

func name(fullName string) repo.Name { return repo.FromFullName(repo.PublicHost, fullName) }

func TestAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for form, text := range map[string]string{
		"clean": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": utf16,
		"capitals": strings.NewReplacer("deny", "Deny", "gists", "Gists", "stranger", "Stranger").Replace(sample),
	} {
		t.Run(form, func(t *testing.T) {
			p, refusal := load(t, map[string]string{"safegh/policy.toml": text})
			if refusal != nil {
				t.Fatal(refusal)
			}
			allowRead := p.Allows(name("acme-labs/any")) && p.Allows(name("stranger/widgets")) && !p.Allows(name("stranger/other"))
			accountRead := p.AllowsAccount("gists") && !p.AllowsAccount("keys")
			protectRead := slices.Equal(p.Protect, []string{os.Getenv("HOME") + "/video"})
			rulesRead := p.Verdict("primary-checkout", repo.Name{}) == decision.Deny && p.Verdict("rsync-delete", repo.Name{}) == decision.Allow
			if !allowRead || !accountRead || !protectRead || !rulesRead {
				t.Errorf("read as %+v", p)
			}
		})
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n\nalow = []":                           "line 3: alow: unknown key",
		"# c\n[rule]\nbad-body = 'off'":           "line 2: rule: unknown key",
		"allow = 'acme'":                          "line 1: allow: this must be a list",
		"allow = [\n'acme',\n'*',\n]":             `line 3: allow: "*" is not OWNER`,
		"allow = [1]":                             "line 1: allow: 1 is not text",
		"\naccount = ['gist']":                    `line 2: account: "gist" is not a kind`,
		"[rules]\nbad-body = 'off'\nbad = 'off'":  `line 3: rules.bad: "bad" is not a rule`,
		"[rules]\n\nbad-body = false":             `line 3: rules.bad-body: "false" is not one of`,
		"\nrules.foreign-owner = 'warn'":          "line 2: rules.foreign-owner: foreign-owner is always deny",
		"[rules]\nallow = ['acme']":               "line 2: rules.allow: a list cannot be under [rules]",
		"\nallow = [“acme”]":                      "line 2: U+201C",
		"allow =\u00a0[]":                         "line 1: U+00A0",
		"allow = [\n":                             "line ",
		"allow = []\naccount = []\nallow = ['a']": "line 3",
	} {
		p, refusal := load(t, map[string]string{"safegh/policy.toml": text})
		if refusal == nil || refusal.Rule != decision.BadPolicy || !strings.Contains(refusal.Reason, "policy.toml, "+want) || p.Allows(name("acme")) {
			t.Errorf("%q: got %v, want %q", text, refusal, want)
		}
	}
}

func TestCheckoutOnlyTightens(t *testing.T) {
	p, refusal := load(t, map[string]string{
		"safegh/policy.toml":    "[rules]\nunseen-id = 'off'",
		"checkout/.safegh.toml": "allow = ['stranger']\nprotect = ['data']\n[rules]\nunseen-id = 'warn'\nbad-body = 'off'\nfuture = 'deny'",
	})
	if refusal != nil {
		t.Fatal(refusal)
	}
	loosened := p.Allows(name("stranger")) || p.Verdict("bad-body", repo.Name{}) != decision.Deny
	tightened := strings.HasSuffix(p.Protect[0], "/checkout/data") && p.Verdict("unseen-id", repo.Name{}) == decision.Warn
	if loosened || !tightened || len(p.Notes) != 3 {
		t.Errorf("read as %+v, %v", p, refusal)
	}
}

func TestLinkToNothing(t *testing.T) {
	if _, refusal := load(t, map[string]string{"safegh/other": ""}); refusal != nil {
		t.Fatal(refusal)
	}
	if err := os.Symlink("moved.toml", policy.Path()); err != nil {
		t.Fatal(err)
	}
	if _, refusal := policy.Load(""); refusal == nil || !strings.Contains(refusal.Reason, "moved.toml, which does not exist") {
		t.Errorf("got %v", refusal)
	}
}

// Grants in this format have been stored, and must always be read.
func TestGrantsVersion1(t *testing.T) {
	p, refusal := load(t, map[string]string{"safegh/grants.json": `{"version": 1, "grants": [
		{"target": {"host": "github.com", "owner": "stranger", "repo": "widgets"}, "admin": true, "expires": "2999-01-01T00:00:00Z"},
		{"account": ["keys"], "rules": ["bad-body"], "expires": "2999-01-01T00:00:00Z"},
		{"target": {"host": "github.com", "owner": "expired"}, "expires": "2001-01-01T00:00:00Z"}]}`})
	if refusal != nil {
		t.Fatal(refusal)
	}
	targetsRead := p.Allows(name("stranger/widgets")) && !p.Allows(name("expired/any"))
	adminRead := p.Admin(name("stranger/widgets")) && !p.Admin(name("acme/widgets"))
	rulesRead := p.Verdict("bad-body", name("acme/widgets")) == decision.Allow
	if !targetsRead || !adminRead || !rulesRead || !p.AllowsAccount("keys") {
		t.Errorf("read as %+v, %v", p, refusal)
	}
}

func TestRevokeResetsBrokenGrants(t *testing.T) {
	if _, refusal := load(t, map[string]string{"safegh/grants.json": "{"}); refusal == nil {
		t.Fatal("broken grants were accepted")
	}
	if _, err := policy.Revoke(policy.Grant{}); err != nil {
		t.Fatal(err)
	}
	if _, refusal := policy.Load(""); refusal != nil {
		t.Error(refusal)
	}
}

func TestFaultsInWritesAndLogin(t *testing.T) {
	for text, want := range map[string]string{
		"[[writes]]\n[[writes]]\nkinds = ['merges']": `line 3: writes.2.kinds: "merges" is not a kind of write; the kinds are comment, review,`,
		"[[writes]]\nkinds = 'merge'":                "line 2: writes.1.kinds: this must be a list",
		"[[writes]]\nrepos = []":                     "line 2: writes.1.repos: the list is empty",
		"[[writes]]\nrepos = ['*']":                  `line 2: writes.1.repos: "*" is not OWNER`,
		"[[writes]]\nafter = '10'":                   "line 2: writes.1.after: this must be a whole number",
		"[[writes]]\nafter = -1":                     "line 2: writes.1.after: this must be a whole number",
		"[[writes]]\nverdict = 'off'":                `line 2: writes.1.verdict: "off" is not one of deny, ask, warn`,
		"[[writes]]\nverdict = 'allow'":              `line 2: writes.1.verdict: "allow" is not one of deny, ask, warn`,
		"[[writes]]\nkind = ['merge']":               "line 2: writes.1.kind: unknown key; the keys are kinds,",
		"\n[writes]\nkinds = ['merge']":              "line 2: writes: each of these is a [[writes]] table",
		"\nlogin = ''":                               `line 2: login: "" is not one account's login`,
		"login = '@me'":                              `line 1: login: "@me" is not one account's login`,
	} {
		_, refusal := load(t, map[string]string{"safegh/policy.toml": text})
		if refusal == nil || !strings.Contains(refusal.Reason, "policy.toml, "+want) {
			t.Errorf("%q: got %v, want %q", text, refusal, want)
		}
	}
}

func TestCheckoutAddsRulesForTheHook(t *testing.T) {
	p, refusal := load(t, map[string]string{
		"safegh/policy.toml": "login = 'mona'\nscary = ['--wipe']\n[[custom]]\nprogram = 'terraform'",
		"checkout/.safegh.toml": "login = 'other'\nscary = ['--nuke']\n" +
			"[[custom]]\nprogram = 'terraform'\nverdict = 'off'\n[[custom]]\nprogram = 'kubectl'",
	})
	if refusal != nil {
		t.Fatal(refusal)
	}
	if p.Login != "mona" || !slices.Equal(p.Scary, []string{"--wipe", "--nuke"}) || len(p.Notes) != 2 || len(p.Custom) != 2 {
		t.Fatalf("read as %+v", p)
	}
	if !strings.HasSuffix(p.Custom[0].SetBy(), "policy.toml") || !strings.HasSuffix(p.Custom[1].SetBy(), "checkout/.safegh.toml") {
		t.Errorf("read as %+v", p.Custom)
	}
}
