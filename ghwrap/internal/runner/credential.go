package runner

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

// git is not behind the gate, so it gets the real token from the run: on a socket in its
// folder, or else at a secret address on loopback, which a file there names. That is apart
// from the gate's own door, since `safegh api` can ask that for any URL.
const (
	tokenSocket  = "token.sock"
	tokenAddress = "token.url"

	askPatience = 30 * time.Second // longer than a keyring is waited for
)

// servePrivately serves handler to those who can read the folder. They reach it with [askRun].
func (f *folder) servePrivately(ctx context.Context, handler http.Handler) error {
	if listener, err := net.Listen("unix", filepath.Join(f.dir, tokenSocket)); err == nil {
		f.serve(ctx, listener, handler)
		return nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	path := "/" + rand.Text()
	f.serve(ctx, listener, onlyAt(path, handler))
	return os.WriteFile(filepath.Join(f.dir, tokenAddress), []byte("http://"+listener.Addr().String()+path), 0o600)
}

func onlyAt(secretPath string, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if sameSecret(req.URL.Path, secretPath) {
			handler.ServeHTTP(w, req)
		}
	})
}

// askRun posts a form to what the run in dir serves privately.
func askRun(dir string, form url.Values) ([]byte, error) {
	address, transport := "http://run/", login.SocketTransport(filepath.Join(dir, tokenSocket))
	if onLoopback, err := os.ReadFile(filepath.Join(dir, tokenAddress)); err == nil {
		address, transport = string(onLoopback), new(http.Transport)
	}
	resp, err := (&http.Client{Transport: transport, Timeout: askPatience}).PostForm(address, form)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// tokenHandler answers in git's credential format, and with nothing for any other host.
func tokenHandler(logins func() []siteLogin) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		host := req.PostFormValue("host")
		if req.PostFormValue("protocol") != "https" {
			return
		}
		for _, l := range logins() {
			if l.token != "" && l.site.Serves(strings.TrimPrefix(host, "gist.")) {
				fmt.Fprintf(w, "protocol=https\nhost=%s\nusername=x-access-token\npassword=%s\n", host, l.token)
				return
			}
		}
	})
}

// giveCredential answers git's credential request with the token from the run in dir.
func giveCredential(dir string) error {
	asked := url.Values{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan() && lines.Text() != ""; {
		key, value, _ := strings.Cut(lines.Text(), "=")
		asked.Set(key, value)
	}
	if u, err := url.Parse(asked.Get("url")); err == nil && u.Host != "" {
		asked.Set("protocol", u.Scheme)
		asked.Set("host", u.Host)
	}
	answer, err := askRun(dir, asked)
	if err != nil {
		return errors.New("this credential helper works only while the safegh that made it is running")
	}
	_, err = os.Stdout.Write(answer)
	return err
}

// The commands of gh's that may have git log in. Others do not pay for a look at git's settings.
const fetchesOrPushes = "{pr/{checkout,co,create,new,merge,close},repo/{clone,fork,sync,create,new},gist/clone," +
	"issue/develop,skill*/*}"

func (c *Command) usesGitLogin() bool {
	return c.runsOtherPrograms() || route.Match(fetchesOrPushes, strings.Replace(CommandName(c.Args), " ", "/", 1))
}

// replaceGhAsHelper returns the variables that put the run's credential helper wherever git's
// settings have gh, as they do after `gh auth setup-git`. That gh would find only the dummy.
func replaceGhAsHelper(helper string) []string {
	// It fails if there are none.
	listed, _ := exec.Command("git", "config", "--null", "--get-regexp", `^credential\.(.*\.)?helper$`).Output()
	const asGh = "auth git-credential"
	if !strings.Contains(string(listed), asGh) {
		return nil
	}
	settings := inheritedGitParameters()
	settings.set("credential.helper", "") // which empties the list, so that it can be given again in its order
	for entry := range strings.SplitSeq(strings.TrimSuffix(string(listed), "\x00"), "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		if strings.Contains(value, asGh) {
			value = "!" + printable.Command(helper) + " " + asGh
		}
		settings.set(key, value)
	}
	return []string{settings.variable()}
}

// gitParameters are settings in the form in which git passes -c on. A program that sets GIT_CONFIG_COUNT keeps them.
type gitParameters struct{ text string }

func inheritedGitParameters() *gitParameters {
	return &gitParameters{os.Getenv("GIT_CONFIG_PARAMETERS")}
}

func (p *gitParameters) set(key, value string) {
	p.text += " '" + strings.ReplaceAll(key+"="+value, "'", `'\''`) + "'"
}

func (p *gitParameters) variable() string {
	return "GIT_CONFIG_PARAMETERS=" + strings.TrimSpace(p.text)
}
