// Package secrets recognises credentials: by the formats that their issuers
// publish, by what they follow in a command, and by their values in the environment.
//
// The hook links it, so it does no work until it is asked.
package secrets

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

// A format is one shape of credential. Its pattern is tried only where one of its
// prefixes stands, since a search by pattern alone takes seconds on a large text.
type format struct {
	kind     string
	prefixes []string
	pattern  string // of the whole credential, with its prefix
	midWord  bool   // it counts even straight after a letter, a digit or "_"

	compile  sync.Once
	compiled *regexp.Regexp
}

var formats = []*format{
	{
		kind:     "a GitHub token",
		prefixes: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"},
		pattern:  `gh[pousr]_[A-Za-z0-9]{30,}|ghs_\d+_[\w.-]{30,}|github_pat_\w{30,}`,
		midWord:  true,
	},
	{
		kind:     "a private key",
		prefixes: []string{"-----BEGIN "},
		// Prose names the first line too, so the key itself must follow: on the next line, or after spaces.
		pattern: `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:(?:\\n|[ \t\r]*\n)[\s>]*[\w+/]| *[\w+/]{40})[^-]*`,
		midWord: true,
	},
	{kind: "an AWS access key", prefixes: []string{"AKIA", "ASIA"}, pattern: `(?:AKIA|ASIA)[0-9A-Z]{16}\b`},
	{
		kind:     "an AWS access key",
		prefixes: []string{"aws_", "AWS_", "Aws_"},
		pattern:  `(?i:aws_secret_access_key)["']?\s*[=:]\s*["']?[A-Za-z0-9/+]{40}`,
		midWord:  true,
	},
	{kind: "a key to a safegh broker", prefixes: []string{"safegh1:"}, pattern: `safegh1:[\w.-]+:[A-Z2-7]{26,}`},
	{kind: "a GitLab token", prefixes: []string{"glpat-"}, pattern: `glpat-[\w-]{20,}`},
	{kind: "an npm token", prefixes: []string{"npm_"}, pattern: `npm_[A-Za-z0-9]{36,}`},
	{kind: "a PyPI token", prefixes: []string{"pypi-AgE"}, pattern: `pypi-AgE[\w-]{50,}`},
	{kind: "a Slack credential", prefixes: []string{"xox"}, pattern: `xox[abeprs]-\d[\w-]{16,}`},
	{
		kind:     "a Slack credential",
		prefixes: []string{"hooks.slack.com/"},
		pattern:  `hooks\.slack\.com/services/T\w+/B\w+/\w{20,}`,
		midWord:  true,
	},
	{kind: "a Google API key", prefixes: []string{"AIza"}, pattern: `AIza[\w-]{35}`},
	{kind: "a Stripe key", prefixes: []string{"sk_live_", "rk_live_"}, pattern: `[sr]k_live_[A-Za-z0-9]{20,}`},
	{
		kind:     "a model service's API key",
		prefixes: []string{"sk-", "hf_"},
		pattern:  `sk-(?:ant|proj|svcacct|admin|or)-[\w-]{32,}|sk-[A-Za-z0-9]{40,}|hf_[A-Za-z0-9]{34,}`,
	},
}

// matches yields the start and end of each credential in text that has this format and prefix.
func (f *format) matches(text, prefix string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			skipped := strings.Index(text[from:], prefix)
			if skipped < 0 {
				return
			}
			start := from + skipped
			length := f.lengthAt(text, start)
			if length > 0 && !yield(start, start+length) {
				return
			}
			from = start + max(length, 1)
		}
	}
}

// lengthAt returns the length of the credential that begins at start, or 0.
func (f *format) lengthAt(text string, start int) int {
	insideWord := start > 0 && isWordByte(text[start-1])
	if insideWord && !f.midWord {
		return 0
	}
	f.compile.Do(func() { f.compiled = regexp.MustCompile(`^(?:` + f.pattern + `)`) })
	return len(f.compiled.FindString(text[start:]))
}

func isWordByte(b byte) bool {
	lower := 'a' <= b && b <= 'z'
	upper := 'A' <= b && b <= 'Z'
	digit := '0' <= b && b <= '9'
	return lower || upper || digit || b == '_'
}

// Find names the first kind of credential in text, or returns "".
// An example whose secret part is all x's is not one.
func Find(text string) string {
	for _, f := range formats {
		for _, prefix := range f.prefixes {
			for start, end := range f.matches(text, prefix) {
				if !strings.HasSuffix(strings.ToLower(text[start:end]), "xxxxxxxxxxxxxxxx") {
					return f.kind
				}
			}
		}
	}
	return ""
}

const mask = "[masked]"

// Mask replaces each credential in text.
func Mask(text string) string {
	for _, f := range formats {
		for _, prefix := range f.prefixes {
			var masked strings.Builder
			copied := 0
			for start, end := range f.matches(text, prefix) {
				masked.WriteString(text[copied:start] + mask)
				copied = end
			}
			text = masked.String() + text[copied:]
		}
	}
	return text
}
