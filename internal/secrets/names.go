package secrets

import (
	"slices"
	"strings"
)

var (
	// A word with one of these endings names a secret, as in PGPASSWORD or npm's _authToken.
	secretEndings = []string{
		"PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "SECRETS", "TOKEN", "CREDENTIAL", "CREDENTIALS",
		"APIKEY", "ACCESSKEY", "SECRETKEY", "PRIVATEKEY", "SSHPASS",
	}
	// These name a secret only after another word: PWD is the working folder, and MYSQL_PWD a password.
	secretWords = []string{"PWD", "PW", "PAT", "AUTH"}
	// So does KEY, unless it follows one of these, where it only identifies something.
	plainKeys = []string{
		"CACHE", "CONFIG", "GPG", "HOST", "IDEMPOTENCY", "ISSUE", "LOOKUP", "OBJECT", "PARTITION", "PREFIX",
		"PROJECT", "PUB", "REPO", "ROUTING", "SITE", "SORT", "SPACE", "STATE",
	}
	// A name with one of these holds what is meant to be shown.
	publicWords = []string{"PUBLIC", "PUBLISHABLE"}
	// After the word for a secret, these say that the variable only points at it or describes it.
	pointerWords = []string{
		"ACCOUNT", "ALGORITHM", "ALIAS", "ARN", "AUDIENCE", "BACKEND", "BUCKET", "CMD", "COMMAND", "DIR", "DIRECTORY",
		"DOMAIN", "EMAIL", "ENDPOINT", "ENV", "EXPIRATION", "EXPIRES", "EXPIRY", "FILE", "FILENAME", "FINGERPRINT",
		"HEADER", "HELPER", "HOST", "ID", "ISSUER", "LOCATION", "MANAGER", "METHOD", "MODE", "NAME", "NAMESPACE", "PATH",
		"POLICY", "PREFIX", "PROVIDER", "REF", "REGION", "SCOPE", "SCOPES", "SERVER", "SERVICE", "SOCK", "SOCKET",
		"SOURCE", "STORE", "TTL", "TYPE", "URI", "URL", "USER", "USERNAME", "VAR", "VAULT", "VERSION",
	}
)

// IsSecretName reports whether a variable of this name holds a secret, as DB_PASSWORD
// does. One that only points at a secret, such as DB_PASSWORD_FILE, does not.
func IsSecretName(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return strings.ContainsRune("_-.:/", r) })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(publicWords, word) }) {
		return false
	}
	// The last word that says anything decides.
	for i, word := range slices.Backward(words) {
		word = strings.TrimRight(word, "0123456789")
		switch {
		case slices.Contains(pointerWords, word):
			return false
		case slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }):
			return true
		case i > 0 && word == "KEY":
			return !slices.Contains(plainKeys, words[i-1])
		case word == "PASS", i > 0 && slices.Contains(secretWords, word):
			return true
		}
	}
	return false
}

// mayNameSomething reports whether a secret-named variable as often holds an identifier, as JIRA_KEY
// and IMAGE_PULL_SECRET do. Its value then counts only if it looks made by a machine.
func mayNameSomething(name string) bool {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(strings.ToUpper(name), end) })
	}
	isPlainKey := endsIn("_KEY") && !endsIn("API_KEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY")
	return isPlainKey || endsIn("PULL_SECRET", "TLS_SECRET")
}
