package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"
	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

// ghLacks asks the installed gh, which may be later than the list of its commands. With no gh, the list decides.
func ghLacks(ctx context.Context, words []string) bool {
	if login.HasExtension(words[0]) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	cmd, err := program.Gh(ctx, append([]string{"help"}, words...)...)
	if err != nil {
		return true
	}
	cmd.WaitDelay = time.Second / 2
	help, _ := cmd.CombinedOutput() // a gh that fails says neither of these
	if len(words) == 1 {
		return strings.Contains(string(help), "Unknown help topic")
	}
	return strings.Contains(string(help), "USAGE\n  gh "+words[0]+" <command>") // the group's own help
}

// viewer returns the login that gh has stored for host. Only GitHub knows whose a token in the environment is.
func viewer(ctx context.Context, host string) string {
	_, source := auth.TokenFromEnvOrConfig(host)
	if cfg, err := config.Read(nil); err == nil && !strings.HasSuffix(source, "_TOKEN") {
		if name, _ := cfg.Get([]string{"hosts", host, "user"}); name != "" {
			return name
		}
	}
	var user struct{ Login string }
	if err := get(ctx, host, "user", &user); err != nil {
		return ""
	}
	return user.Login
}

// How long what GitHub said of a repository is kept.
const repositoryLifetime = 5 * time.Minute

// repository keeps each answer in the data folder. That only saves time, so a file that fails is passed over.
func repository(ctx context.Context, name repo.Name) *rules.Repository {
	type entry struct {
		Facts   *rules.Repository
		Expires time.Time
	}
	path, _ := xdg.DataFile("repositories.json")
	var cache map[string]entry
	if json.Unmarshal([]byte(realpath.Text(path)), &cache) != nil || cache == nil {
		cache = map[string]entry{}
	}
	maps.DeleteFunc(cache, func(_ string, e entry) bool { return time.Now().After(e.Expires) })
	key := strings.ToLower(name.String())
	if kept, ok := cache[key]; ok {
		return kept.Facts
	}
	facts := readRepository(ctx, name)
	if facts == nil {
		return nil
	}
	cache[key] = entry{Facts: facts, Expires: time.Now().Add(repositoryLifetime)}
	if text, err := json.Marshal(cache); err == nil {
		_ = renameio.WriteFile(path, text, 0o600)
	}
	return facts
}

func readRepository(ctx context.Context, name repo.Name) *rules.Repository {
	type relative struct {
		Name  string
		Owner struct{ Login string }
	}
	var answer struct {
		Parent, Source *relative
		Permissions    struct{ Push bool }
	}
	if err := get(ctx, name.Host, "repos/"+name.Owner+"/"+name.Repo, &answer); err != nil {
		return nil
	}
	facts := &rules.Repository{MayPush: answer.Permissions.Push}
	for _, r := range []*relative{answer.Parent, answer.Source} {
		if r != nil {
			facts.ForkOf = append(facts.ForkOf, repo.Name{Host: name.Host, Owner: r.Owner.Login, Repo: r.Name})
		}
	}
	return facts
}

// get reads one REST resource with gh's login.
func get(ctx context.Context, host, path string, into any) error {
	return ask(ctx, host, into, func(site login.Site) (*http.Request, error) {
		return http.NewRequestWithContext(ctx, http.MethodGet, site.REST()+path, nil)
	})
}

// ask sends a request with gh's login, and decodes the answer.
func ask(ctx context.Context, host string, into any, request func(login.Site) (*http.Request, error)) error {
	site, known := login.SiteOf(host, login.Sites())
	if !known {
		return errors.New("not a GitHub host")
	}
	token, err := site.Token(ctx)
	if err != nil {
		return err
	}
	req, err := request(site)
	if err != nil {
		return err
	}
	resp, err := site.Client("token "+token, login.Transport()).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("GitHub answered %s", resp.Status)
	}
	return json.NewDecoder(resp.Body).Decode(into)
}
