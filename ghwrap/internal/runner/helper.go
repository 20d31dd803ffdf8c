package runner

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

// A run's folder holds links to safegh under these names.
const (
	helperName = "safegh-helper" // is GH_PATH, which gh gives to git and to extensions
	gitName    = "git"           // is first on PATH in a dry run

	tokenSocket = "token.sock"
	noEditor    = "--no-editor"
	noBrowser   = "--no-browser"
)

func linkHelpers(dir string, dryRun bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if dryRun {
		bin := filepath.Join(dir, "bin")
		if err := errors.Join(os.Mkdir(bin, 0o700), os.Symlink(self, filepath.Join(bin, gitName))); err != nil {
			return err
		}
	}
	return os.Symlink(self, filepath.Join(dir, helperName))
}

// RunHelper does the job of one of the links that [Command.Run] or `safegh connect` makes, if argv
// shows that the process was started through one.
func RunHelper(argv []string) (isHelper bool, err error) {
	name, args := filepath.Base(argv[0]), argv[1:]
	switch {
	case name == gitName:
		return true, gitWithoutPush(args)
	case name == connect.ProxyName:
		return true, connect.Proxy(argv[0])
	case name != helperName:
		return false, nil
	case len(args) == 3 && args[0] == "auth" && args[1] == "git-credential":
		if args[2] != "get" {
			return true, nil // git may neither store nor erase gh's token
		}
		return true, giveCredential(filepath.Dir(argv[0]))
	case len(args) > 0 && args[0] == noEditor:
		return true, errors.New("no editor is started without a terminal; flags such as --body-file take the text")
	case len(args) == 2 && args[0] == noBrowser:
		_, err := fmt.Println(printable.Line(args[1]))
		return true, err
	}
	// An extension calls gh, and its environment still names the gate.
	return true, program.Exec("gh", args)
}

// gitWithoutPush reports success for a push, so that gh goes on to the write that follows it.
func gitWithoutPush(args []string) error {
	for i := 0; i < len(args); i++ {
		if slices.Contains([]string{"-c", "-C", "--git-dir", "--work-tree", "--namespace"}, args[i]) {
			i++
		} else if args[i] == "push" {
			skipped := printable.Command(append([]string{"git"}, args[i:]...)...)
			fmt.Fprintln(os.Stderr, "safegh: dry run: skipped", printable.Line(skipped))
			return nil
		} else if !strings.HasPrefix(args[i], "-") {
			break
		}
	}
	return program.Exec(gitName, args)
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
	client := http.Client{Transport: login.SocketTransport(filepath.Join(dir, tokenSocket))}
	resp, err := client.PostForm("http://run/", asked)
	if err != nil {
		return errors.New("this credential helper works only while the safegh that made it is running")
	}
	defer resp.Body.Close()
	_, err = io.Copy(os.Stdout, resp.Body)
	return err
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
