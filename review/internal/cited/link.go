package cited

import (
	"net/url"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

func inLinks(links []string, home repo.Name) []Citation {
	var all []Citation
	for _, link := range links {
		link = strings.TrimRight(link, ".,;:!?") // the sentence's punctuation
		if target, ok := linked(link, home.Host); ok {
			all = append(all, Citation{Target: target, Text: link})
		}
	}
	return all
}

// linked reads a link to a commit, an issue, a pull request or a file on host.
func linked(link, host string) (Target, bool) {
	u, err := url.Parse(link)
	if err != nil || repo.NormalizeHost(u.Host) != host {
		return Target{}, false
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/") // OWNER/REPO/PAGE/FIRST/REST…
	if len(parts) < 4 {
		return Target{}, false
	}
	name := repo.FromFullName(host, parts[0]+"/"+parts[1])
	page, first, rest := parts[2], parts[3], parts[4:]
	parent, last := parts[len(parts)-2], parts[len(parts)-1]
	switch {
	case IsHash(last) && (page == "commit" || parent == "commits"): // commit/HASH, or pull/7/commits/HASH
		return Target{Kind: Commit, Repo: name, Key: last}, true
	case (page == "issues" || page == "pull") && isNumber(first):
		return Target{Kind: Number, Repo: name, Key: first}, true
	case (page == "blob" || page == "tree") && len(rest) > 0:
		return Target{Kind: Path, Repo: name, Key: strings.Join(rest, "/"), At: first}, true
	}
	return Target{}, false
}
