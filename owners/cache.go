package owners

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/xdg"
)

// How long a branch's rules are kept, and how long a failure to read them.
const (
	rulesLifetime   = 5 * time.Minute
	failureLifetime = 30 * time.Second
)

type cachedRules struct {
	Protection
	Known   bool
	Expires time.Time
}

// CachedProtection is [Resolver.Protection] with the user's own login, for
// short-lived processes, which share its answers through the data folder. If
// the rules are not known in full, what is known is still returned.
//
// Deprecated: It serves safegh's hook, and takes its login and its cache from the
// user's environment. Other programs should use [Resolver.Protection].
func CachedProtection(ctx context.Context, name Name, branch string) (p Protection, known bool) {
	if name.Repo == "" {
		return p, false
	}
	// The cache only saves time, so one that cannot be read or written is passed over.
	path, _ := xdg.DataFile("branch-rules.json")
	cache := readCache(path)
	key := strings.ToLower(name.String()) + " " + branch
	if rules, ok := cache[key]; ok || ctx.Err() != nil {
		return rules.Protection, rules.Known
	}

	site := login.Site(name.Host)
	token, err := site.Token(ctx)
	if err == nil {
		p, err = NewResolver(site, site.Client("token "+token, login.Transport())).Protection(ctx, name, branch)
	}
	lifetime := rulesLifetime
	if err != nil {
		lifetime = failureLifetime
	}
	cache[key] = cachedRules{Protection: p, Known: err == nil, Expires: time.Now().Add(lifetime)}
	if text, err := json.Marshal(cache); err == nil {
		_ = renameio.WriteFile(path, text, 0o600)
	}
	return p, err == nil
}

// readCache returns the entries that have not expired, by repository and branch.
func readCache(path string) map[string]cachedRules {
	var cache map[string]cachedRules
	text, _ := os.ReadFile(path)
	if json.Unmarshal(text, &cache) != nil || cache == nil {
		return map[string]cachedRules{}
	}
	maps.DeleteFunc(cache, func(_ string, rules cachedRules) bool { return time.Now().After(rules.Expires) })
	return cache
}
