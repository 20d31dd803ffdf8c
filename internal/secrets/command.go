package secrets

import (
	"regexp"
	"strings"
	"sync"
)

// In a command, whatever follows one of these is a credential, whatever its format.
var labels = []string{
	`authorization:\s*(?:\w+ +)?`,                                        // a header
	`://[^/\s:@]*:`,                                                      // a URL's user
	`(?:\s-u|--user|--auth)[ =]?['"]?[^\s:]+:`,                           // curl's or HTTPie's user
	`secret set .*?\s(?:-b|--body)[ =]?['"]?`,                            // gh secret set
	`--(?:password|token|api-key|secret)[ =]['"]?`,                       // a flag
	`(?:token|secret|password|passwd|api[_-]?key)\w*['"]?(?:=|: *)['"]?`, // a variable or a field
}

var labelled = sync.OnceValue(func() *regexp.Regexp {
	const value = `[^\s'"@&$][^\s'"@&]*` // one that starts with $ only names a variable
	return regexp.MustCompile(`(?i)(?P<label>` + strings.Join(labels, "|") + `)` + value)
})

// MaskCommand is [Mask] for a command line, where a credential is also known by what it follows.
func MaskCommand(line string) string { return labelled().ReplaceAllString(Mask(line), "${label}"+mask) }
