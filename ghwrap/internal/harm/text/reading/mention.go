package reading

import (
	"strings"

	"github.com/safegh/safegh/internal/lazy"
)

const maxLogin = 39

var (
	// After a letter the sign is part of a mail address or a version, and after a slash part of a path.
	// Only the logins of managed users have an underscore.
	mention = lazy.Regexp("(?:^|[^\\w/`])@(?P<login>[A-Za-z0-9][\\w-]*)")
	// What makes it a team or a package's scope, a host or a file, or an App.
	notAPerson = lazy.Regexp(`^(?:/|\.\w|\[bot\])`)
)

// Mentions returns each login that is mentioned, once and in lower case. It may be nobody's.
func (p Prose) Mentions() []string {
	var logins []string
	listed := map[string]bool{}
	for m := range matches(mention(), webAddress().ReplaceAllString(string(p), gap)) {
		login := strings.ToLower(m.group("login"))
		if len(login) > maxLogin || notAPerson().MatchString(m.after()) {
			continue
		}
		if !listed[login] {
			listed[login] = true
			logins = append(logins, login)
		}
	}
	return logins
}
