package secrets_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/secrets"
)

// filler returns the secret part of a made-up credential.
func filler(length int) string { return strings.Repeat("A1B2C3", length)[:length] }

func TestFormats(t *testing.T) {
	const begin = "-----BEGIN " + "RSA PRIVATE KEY-----"
	for kind, credentials := range map[string][]string{
		"a GitHub token": {
			"ghp_" + filler(36), "gho_" + filler(36), "ghu_" + filler(36), "ghr_" + filler(36),
			"ghs_12_a.b-" + filler(30), "github_pat_" + filler(60),
		},
		"a private key":      {begin + "\n" + filler(64), begin + "\r\n> " + filler(64), begin + `\n` + filler(64), begin + " " + filler(64)},
		"an AWS access key":  {"AKIA" + filler(16), "ASIA" + filler(16), "aws_secret_access_key = " + filler(40), `AWS_SECRET_ACCESS_KEY": "` + filler(40)},
		"a GitLab token":     {"glpat-" + filler(20)},
		"an npm token":       {"npm_" + filler(36)},
		"a PyPI token":       {"pypi-AgE" + filler(50)},
		"a Slack credential": {"xoxb-1" + filler(20), "hooks.slack.com/services/T1/B2/" + filler(24)},
		"a Google API key":   {"AIza" + filler(35)},
		"a Stripe key":       {"sk_live_" + filler(24), "rk_live_" + filler(24)},

		"a model service's API key": {"sk-ant-" + filler(40), "sk-" + filler(48), "hf_" + filler(34)},
	} {
		for _, credential := range credentials {
			for _, before := range []string{"", "é (", "ghp_ sk- AKIA xox -----BEGIN then\n"} {
				if got := secrets.Find(before + credential); got != kind {
					t.Errorf("Find(%q) = %q, want %q", before+credential, got, kind)
				}
				if got := secrets.Mask(before + credential); got != before+"[masked]" {
					t.Errorf("Mask(%q) = %q", before+credential, got)
				}
			}
		}
	}
}

func TestFindAtTheEdges(t *testing.T) {
	example := "ghp_" + strings.Repeat("x", 36)
	for _, c := range []struct{ name, text, want string }{
		{name: "nothing"},
		{name: "a prefix alone", text: "Tokens start with ghp_"},
		{name: "too short", text: "ghp_" + filler(29)},
		{name: "too long", text: "AKIA" + filler(17)},
		{name: "inside a word", text: "task-" + filler(48)},
		{name: "a key's first line in prose", text: "It starts with -----BEGIN " + "PRIVATE KEY----- as usual."},
		{name: "an example", text: example},
		{name: "a real one after an example", text: example + " ghp_" + filler(36), want: "a GitHub token"},
		{name: "a token after an escape", text: `\nghp_` + filler(36), want: "a GitHub token"},
	} {
		if got := secrets.Find(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMaskCommand(t *testing.T) {
	for line, want := range map[string]string{
		"echo ghp_" + filler(36) + " and ghp_" + filler(40) + ".": "echo [masked] and [masked].",

		`curl -H "Authorization: Bearer abc" u`: `curl -H "Authorization: Bearer [masked]" u`,
		"git clone https://me:abc@host/r":       "git clone https://me:[masked]@host/r",
		"curl -u me:abc u":                      "curl -u me:[masked] u",
		"gh secret set KEY --body 'abc'":        "gh secret set KEY --body '[masked]'",
		"tool --api-key abc":                    "tool --api-key [masked]",
		"DB_PASSWORD=abc make":                  "DB_PASSWORD=[masked] make",
		"GH_TOKEN=$MINE gh pr list":             "GH_TOKEN=$MINE gh pr list",
	} {
		if got := secrets.MaskCommand(line); got != want {
			t.Errorf("MaskCommand(%q) = %q, want %q", line, got, want)
		}
	}
}

func BenchmarkLargeText(b *testing.B) {
	const size = 48 << 20
	environ := []string{"DB_PASSWORD=vX9-quartz-lantern", "HOME=/home/mona", "A=1"}
	known := secrets.InEnvironment(environ)
	for name, unit := range map[string]string{
		"prose":    "The task-runner might go through a high hedge, where size=3 and asks for a key.\n",
		"prefixes": "sk-ghp_ AKIA ",
		"equals":   "HOME=/home/",
	} {
		text := strings.Repeat(unit, size/len(unit))
		for search, found := range map[string]func() bool{
			"Find":              func() bool { return secrets.Find(text) != "" },
			"FindKnown":         func() bool { return secrets.FindKnown(text, known) != "" },
			"IsEnvironmentDump": func() bool { return secrets.IsEnvironmentDump(text, environ) },
		} {
			b.Run(search+"/"+name, func(b *testing.B) {
				b.SetBytes(size)
				for b.Loop() {
					if found() {
						b.Fatal("the text is harmless")
					}
				}
			})
		}
	}
}
