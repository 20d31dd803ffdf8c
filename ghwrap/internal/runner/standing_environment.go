package runner

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/login"
)

// valueIn returns the value that env gives a variable last, or "".
func valueIn(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// keptExceptions returns the variables that keep the user's NO_PROXY, on which plain HTTP relies,
// but for the entries that would lead a client past the door. gated has domains that the door serves.
func keptExceptions(gated []string, isGated func(host string) bool) (env []string) {
	own := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if strings.TrimSpace(own) == "*" {
		return []string{"HTTP_PROXY=", "http_proxy=", "ALL_PROXY=", "all_proxy="}
	}
	kept := []string{"localhost", "127.0.0.1", "::1"}
	for entry := range strings.FieldsSeq(strings.ReplaceAll(own, ",", " ")) {
		name, _, _ := strings.Cut(strings.ToLower(entry), ":")
		name = strings.Trim(name, "*.")
		// Some clients take an entry for any ending of a name, dot or no dot.
		endsGated := slices.ContainsFunc(gated, func(host string) bool { return strings.HasSuffix(host, name) })
		isIPv6 := strings.Count(entry, ":") > 1
		leadsPast := !isIPv6 && (endsGated || isGated(name))
		if !leadsPast && !slices.Contains(kept, entry) {
			kept = append(kept, entry)
		}
	}
	list := strings.Join(kept, ",")
	return []string{"NO_PROXY=" + list, "no_proxy=" + list}
}

// adoptAllProxy has this process use ALL_PROXY, as curl and git would have. Go does not read it.
func adoptAllProxy() error {
	own := cmp.Or(os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy"), os.Getenv("all_proxy"), os.Getenv("ALL_PROXY"))
	return os.Setenv("HTTPS_PROXY", own)
}

// addGitAuthorities adds to the bundle at path those that git's settings name, since GIT_SSL_CAINFO overrides them.
func addGitAuthorities(ctx context.Context, path string) error {
	list := exec.CommandContext(ctx, "git", "config", "--null", "--type=path", "--get-regexp", `^http\.(.*\.)?sslcainfo$`)
	listed, _ := list.Output() // it fails if there are none
	if len(listed) == 0 {
		return nil
	}
	bundle, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(string(listed), "\x00") {
		_, file, _ := strings.Cut(entry, "\n")
		text, _ := os.ReadFile(file) // git could not have read it either
		bundle = append(append(bundle, text...), '\n')
	}
	return os.WriteFile(path, bundle, 0o600)
}

// gitSettings returns the variable that brings git to the door at proxy.
func gitSettings(ctx context.Context, sites []login.Site, logins keptLogins, proxy string) string {
	settings := inheritedGitParameters()
	rewrites := usersRewrites(ctx)
	if u, err := url.Parse(proxy); err == nil { // or git would store each run's secret in the user's keychain
		settings.set("credential.http://"+u.Host+".helper", "")
	}
	for _, site := range sites {
		for _, host := range connect.GitHosts(site) {
			settings.set("http.https://"+host+".proxy", proxy) // the user's http.proxy would win over HTTPS_PROXY
		}
	}
	for _, l := range logins {
		for _, host := range connect.GitHosts(l.site) {
			// The user's own helpers are taken off the list, or they would store the stand-in.
			helper := "credential.https://" + host + ".helper"
			settings.set(helper, "")
			settings.set(helper, "!f() { cat >/dev/null; echo username=x-access-token; echo password="+l.standIn+"; }; f")
			if connect.Socket() != "" { // pushes go to the broker already
				continue
			}
			// A push over SSH would go around the door. A fetch keeps its key, which may reach more than the token.
			for _, prefix := range connect.GitSpellings(host) {
				settings.set("url.https://"+host+"/.pushInsteadOf", prefix)
			}
			for _, r := range overHTTPS(rewrites, host) {
				settings.set("url."+r.to+".pushInsteadOf", r.from)
			}
		}
	}
	return settings.variable()
}
