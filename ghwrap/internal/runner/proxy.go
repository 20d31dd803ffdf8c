package runner

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/ghwrap/internal/tunnel"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
)

// outerFile, in a run's folder, has the variables that the proxy's replace, as they were.
const outerFile = "outer.json"

// openProxy opens the HTTPS door on loopback, and returns the variables that lead to it.
func (f *folder) openProxy(ctx context.Context, routes *hostRoutes, gate http.Handler) ([]string, error) {
	authority, err := tunnel.NewAuthority(routes.domains())
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	secret := rand.Text() // other users of this machine can connect too
	f.closers = append(f.closers, listener, tunnel.Serve(ctx, listener, tunnel.Config{
		Authority: authority,
		Admits:    func(_, given string) bool { return sameSecret(given, secret) },
		Route:     routes.of,
		Gate: f.counted(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			f.proxied.Store(true)
			gate.ServeHTTP(w, req)
		})),
	}))
	address := url.URL{Scheme: "http", User: url.UserPassword("safegh", secret), Host: listener.Addr().String()}
	env, err := tunnel.Environment(address.String(), authority, filepath.Join(f.dir, "authorities.pem"))
	if err != nil {
		return nil, err
	}
	return env, saveOuter(f.dir, env)
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// saveOuter notes the present value of each variable in replacing, or null if it is not set.
func saveOuter(dir string, replacing []string) error {
	outer := map[string]*string{}
	for _, variable := range replacing {
		name, _, _ := strings.Cut(variable, "=")
		outer[name] = nil
		if value, set := os.LookupEnv(name); set {
			outer[name] = &value
		}
	}
	text, _ := json.Marshal(outer) // strings always encode
	return os.WriteFile(filepath.Join(dir, outerFile), text, 0o600)
}

// restoreOuter takes this process off the proxy of the run in dir, if that has one.
func restoreOuter(dir string) {
	var outer map[string]*string
	text, _ := os.ReadFile(filepath.Join(dir, outerFile))
	_ = json.Unmarshal(text, &outer)
	for name, value := range outer {
		if _ = os.Unsetenv(name); value != nil {
			_ = os.Setenv(name, *value)
		}
	}
}

// hostRoutes says what the proxy does with each host. It is safe for concurrent use.
type hostRoutes struct {
	sites []login.Site
	// alsoOpen has hosts whose requests the gate sees, beside those of the APIs.
	alsoOpen []string
	// onlyDownloads is set for `gh api`, which could write anywhere. Then a host whose
	// requests the gate cannot see is reached only if GitHub has pointed there.
	onlyDownloads bool
	pointedTo     sync.Map
}

// The hosts of GitHub's own APIs. A tenant's are below its domain.
const cloudAPIs = "{{api,uploads}.github.com,{api,uploads}.*.ghe.com,api.githubcopilot.com,api.*.githubcopilot.com}"

// domains returns what the proxy's authority may vouch for.
func (r *hostRoutes) domains() []string {
	domains := []string{repo.PublicHost, "ghe.com", "githubcopilot.com"}
	for _, site := range r.sites {
		domains = append(domains, hostname("https://"+string(site)), hostname(site.REST()))
	}
	domains = append(domains, r.alsoOpen...)
	slices.Sort(domains)
	return slices.Compact(domains)
}

func hostname(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func (r *hostRoutes) of(host string) tunnel.Route {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	servesAPI := func(site login.Site) bool {
		return host == hostname(site.REST()) || host == "uploads."+hostname("https://"+string(site))
	}
	_, pointedTo := r.pointedTo.Load(host)
	switch {
	case route.Match(cloudAPIs, host) || slices.ContainsFunc(r.sites, servesAPI):
		return tunnel.Open
	case slices.Contains(r.alsoOpen, host):
		return tunnel.Open
	case r.onlyDownloads && route.Match("{,*.}github.com", host):
		return tunnel.Open
	case !r.onlyDownloads || pointedTo || route.Match("*.githubusercontent.com", host):
		return tunnel.Pass
	}
	return tunnel.Refuse
}

// note remembers where a response points.
func (r *hostRoutes) note(resp *http.Response) {
	if location, err := resp.Location(); err == nil {
		r.pointedTo.Store(strings.ToLower(location.Hostname()), true)
	}
}
