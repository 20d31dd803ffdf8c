package broker

import (
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

// isStorage reports whether GitHub may keep logs, artifacts or assets at host. Others
// keep things there too, so only an address that GitHub has named passes.
func (b *Broker) isStorage(host string) bool {
	return route.Match("*.{blob.core.windows.net,amazonaws.com,googleapis.com,githubusercontent.com}", host) ||
		slices.ContainsFunc(b.sites, func(site login.Site) bool { return strings.HasSuffix(host, "."+string(site)) })
}

// isDownload reports whether u is on one of GitHub's own hosts, or is where GitHub has sent a client.
func (b *Broker) isDownload(u *url.URL) bool {
	if b.redirects.Has(u.Host + u.Path) {
		return true
	}
	host := strings.ToLower(strings.TrimSuffix(u.Host, ":443"))
	return slices.ContainsFunc(b.sites, func(site login.Site) bool {
		if site == repo.PublicHost && route.Match("*.githubusercontent.com", host) {
			return true
		}
		label, below := strings.CutSuffix("."+host, "."+string(site))
		return below && route.Match("{,.www,.codeload,.raw,.media,.gist,.objects-origin}", label)
	})
}
