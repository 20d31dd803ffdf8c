package secrets

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Known is a secret whose value is at hand, with the name of the variable that holds it.
type Known struct{ Name, Value string }

// A shorter value turns up in honest text by chance.
const minLength = 8

// A value that is made of nothing but these and numbers is a default or a stand-in, such as "test-token-1".
var commonWords = []string{
	"a", "abc", "access", "admin", "api", "auth", "change", "changeit", "changeme", "ci", "db", "default", "demo", "dev",
	"development", "dummy", "example", "fake", "for", "gh", "github", "guest", "here", "in", "insecure", "jwt", "key",
	"local", "me", "minio", "mock", "mongo", "my", "mysecretpassword", "mysql", "needed", "no", "none", "not", "only",
	"pass", "passw", "password", "placeholder", "postgres", "production", "rd", "real", "redacted", "redis", "replace",
	"required", "root", "sample", "secret", "set", "sk", "super", "test", "testing", "this", "token", "unused", "user",
	"value", "your",
}

type valuePatterns struct {
	plain     *regexp.Regexp // a whole value that is no secret
	embedded  *regexp.Regexp // a password inside a longer value
	divider   *regexp.Regexp // what stands between a value's words
	wordless  *regexp.Regexp // a whole value of only digits or only letters that is no number or word of everyday use
	generated *regexp.Regexp // a part that no person would type as a name
}

var values = sync.OnceValue(func() valuePatterns {
	const (
		word      = `(?:[A-Za-z][a-z]{0,14}|[A-Z]{1,15})$`
		crossed   = `(?:\w{1,10}[_-])?[xX*]+$`
		reference = `(?:\$\{.*\}|\$[A-Z_]+|<.*>)$`
		address   = `[a-z][a-z0-9+]*://`
		// Base64 can begin with a slash too, so the first folder must look like one.
		path = `(?:~|\.\.?|/[a-z][a-z0-9._-]+|/Users|/Library|/Volumes)/`

		inURL              = `://[^/\s:@]*:(?P<password>[^/\s]+)@`
		inConnectionString = `(?i:(?:^|[;?& ])(?:password|pwd))=(?P<password>[^;&\s]+)`
	)
	return valuePatterns{
		plain:     regexp.MustCompile(`^(?:` + strings.Join([]string{word, crossed, reference, address, path}, "|") + `)`),
		embedded:  regexp.MustCompile(inURL + "|" + inConnectionString),
		divider:   regexp.MustCompile(`[-_.:\s\d]+`),
		wordless:  regexp.MustCompile(`^(?:\d{12,}|(?i:[a-z]*[b-df-hj-np-tv-wz]{6}[a-z]*))$`),
		generated: regexp.MustCompile(`[A-Za-z0-9+/]{16}|[[:xdigit:]]{8}-[[:xdigit:]]{4}-|[a-z]\d[A-Z]|[A-Z]\d[a-z]`),
	}
})

// InEnvironment returns the secrets in environ, which has the form of [os.Environ]: the value of each
// variable for which [IsSecretName] holds, and the password in any URL or connection string.
// Short and common values are left out, since honest text holds them too.
func InEnvironment(environ []string) []Known {
	var known []Known
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		candidates := passwordsIn(value)
		isIdentifier := mayNameSomething(name) && !values().generated.MatchString(value)
		if IsSecretName(name) && !isIdentifier {
			candidates = append(candidates, strings.TrimSpace(value))
		}
		for _, candidate := range slices.Compact(candidates) {
			if isDistinctive(candidate) {
				known = append(known, Known{Name: name, Value: candidate})
			}
		}
	}
	return known
}

// passwordsIn returns each password inside value, as it is written there and with its %-escapes undone.
func passwordsIn(value string) []string {
	if !strings.ContainsAny(value, "@=") {
		return nil
	}
	var passwords []string
	pattern := values().embedded
	for _, match := range pattern.FindAllStringSubmatchIndex(value, -1) {
		password := string(pattern.ExpandString(nil, "$password", value, match))
		password = strings.Trim(password, `"'`)
		if strings.Count(value, password) > 1 { // it is also the user's or the database's name
			continue
		}
		passwords = append(passwords, password)
		if plain, err := url.PathUnescape(password); err == nil {
			passwords = append(passwords, plain)
		}
	}
	return passwords
}

// isDistinctive reports whether a text that holds value can only have got it from the secret.
func isDistinctive(value string) bool {
	switch {
	case len(value) < minLength:
		return false
	case values().wordless.MatchString(value):
		return !strings.Contains(value, "123456") && strings.Trim(value, value[:1]) != ""
	case values().plain.MatchString(value):
		return false
	}
	words := values().divider.Split(strings.ToLower(value), -1)
	return slices.ContainsFunc(words, func(word string) bool { return word != "" && !slices.Contains(commonWords, word) })
}

// FindKnown returns the name of the first known secret that text holds, or "".
func FindKnown(text string, known []Known) (name string) {
	for _, secret := range known {
		if holdsInOrder(text, secret.Value) {
			return secret.Name
		}
	}
	return ""
}

// holdsInOrder reports whether text holds each line of value, one after another. What stands between
// them does not matter: a value's line breaks may have been escaped, indented or turned into spaces.
func holdsInOrder(text, value string) bool {
	found := false
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if _, text, found = strings.Cut(text, line); !found {
			return false
		}
	}
	return found
}
