package reading

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/lazy"
)

// A Repository is one that a text may name.
type Repository struct {
	// Name is OWNER/REPO, in lower case.
	Name string
	// Sure is set for a link, OWNER/REPO#N and OWNER/REPO@COMMIT. Any other may be a path, or "and/or".
	Sure bool
}

var (
	// A run of segments, with the colon of git@HOST:OWNER/REPO and of a port.
	slashed      = lazy.Regexp(`(?P<path>[a-z0-9][\w.-]*(?::[\w.-]+)?(?:/[\w.-]+)+)(?P<part>#\d|@[0-9a-f]{7})?`)
	possibleName = lazy.Regexp(`^[a-z0-9][\w-]{0,38}/[\w.-]{1,100}$`)
)

// Repositories returns the repositories on host that a text may name, each once, and the sure ones first.
// It reads the source, since code and hidden comments are published too.
func Repositories(text, host string) []Repository {
	var sure, possible []Repository
	for m := range matches(slashed(), strings.ToLower(text)) {
		segments, linked := belowHost(m.group("path"), strings.ToLower(host))
		owner, rest, _ := strings.Cut(segments, "/")
		name, _, _ := strings.Cut(rest, "/")
		name = strings.TrimSuffix(strings.TrimRight(name, "._"), ".git")
		found := Repository{Name: owner + "/" + name, Sure: linked || m.group("part") != ""}
		switch {
		case !possibleName().MatchString(found.Name):
		case found.Sure:
			sure = append(sure, found)
		default:
			possible = append(possible, found)
		}
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(append(sure, possible...), func(r Repository) bool {
		repeated := listed[r.Name]
		listed[r.Name] = true
		return repeated
	})
}

// belowHost returns a path from where an owner would stand, and whether it is an address on host.
func belowHost(address, host string) (rest string, linked bool) {
	starts := []string{
		"api." + host + "/repos/", host + "/api/v3/repos/", "repos/", "codeload." + host + "/",
		"www." + host + "/", host + "/", host + ":",
	}
	if host == "github.com" {
		starts = append(starts, "raw.githubusercontent.com/", "github.dev/")
	}
	for _, start := range starts {
		if rest, ok := strings.CutPrefix(address, start); ok {
			return rest, true
		}
	}
	if _, rest, ok := strings.Cut(address, "/"+host+"/"); ok { // as in a Go module's folder
		return rest, true
	}
	if rest, ok := strings.CutPrefix(address, "ghcr.io/"); ok { // an image is mostly named after its repository
		return rest, false
	}
	if label, rest, ok := strings.Cut(address, ":"); ok && !strings.Contains(label, ".") { // as in repo:OWNER/REPO
		return rest, false
	}
	return address, false
}

// The homes that images and hosted runners give to everyone. So are those at the top, such as /root.
var sharedHome = lazy.Regexp(`^(?:/github/home|/var/root|/(?:home|Users)/` +
	`(?:runner|circleci|jenkins|node|vscode|codespace|gitpod|coder|ubuntu|ec2-user|vagrant|user|agent|sandbox|app))$`)

// HoldsHome reports whether a text holds the home folder, or a path below it.
// A home that tells nothing of its user does not count.
func HoldsHome(text, home string) bool {
	home = path.Clean(home)
	personal := path.IsAbs(home) && path.Dir(home) != "/" && !sharedHome().MatchString(home)
	if !personal || !strings.Contains(text, home) {
		return false
	}
	const (
		pathStart = `(?:^|\W|\b_+|\\[nt]|\s-[A-Za-z])` // also in emphasis, after an escaped line break, and in -I/path
		nameEnd   = `_*(?:$|[^\pL\d_.-]|\.(?:$|\W))`
	)
	pattern, err := regexp.Compile(pathStart + regexp.QuoteMeta(home) + nameEnd)
	return err != nil || pattern.MatchString(text) // a name that is not UTF-8 has been found as it is
}
