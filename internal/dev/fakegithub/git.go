package fakegithub

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var gitPath = regexp.MustCompile(`^/((?:[^/]+/)?[^/]+?)(?:\.git)?(/(?:info/refs|git-upload-pack|git-receive-pack))$`)

// ServeGit puts `git http-backend` behind a clone URL, on the bare repository at dir.
// name is OWNER/REPO, OWNER/REPO.wiki or gist/NAME.
func (s *Server) ServeGit(name, dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	node, field := s.gitHolder(name)
	node.fields[field] = dir
}

// gitHolder returns the repository or gist that name belongs to, and the field that has its folder.
func (s *Server) gitHolder(name string) (*Node, string) {
	if gist, ok := strings.CutPrefix(name, "gist/"); ok {
		return s.viewer.find("gists", "name", gist), "gitDir"
	}
	name, isWiki := strings.CutSuffix(name, ".wiki")
	repo, _ := s.findRepo(name)
	if isWiki {
		return repo, "wikiDir"
	}
	return repo, "gitDir"
}

// git answers a request of git's smart HTTP, and reports whether it was one. As
// on GitHub, a repository's former names still work. Each push is logged as a write.
func (c *call) git(w http.ResponseWriter) bool {
	r := c.request
	match := gitPath.FindStringSubmatch(r.URL.Path)
	host := strings.TrimSuffix(strings.ToLower(r.Host), ":443")
	if match != nil && host == "gist."+Host {
		match[1] = "gist/" + path.Base(match[1])
	} else if match == nil || !slices.Contains([]string{Host, TenantHost, EnterpriseHost}, host) {
		return false
	}
	fault, _ := c.admit()
	_, secret, _ := r.BasicAuth()
	c.mu.Lock()
	repo, field := c.gitHolder(match[1])
	dir, known := repo.text(field), c.tokens[secret] != nil
	isProbe := r.ContentLength == 4 // git sends a lone flush packet ahead of a large push
	isPush := match[2] == "/git-receive-pack" && !isProbe
	served := known && dir != "" && fault == nil
	if isPush && served {
		write := c.newWrite()
		write.landOn(repo)
		c.writes = append(c.writes, write)
	}
	c.mu.Unlock()
	switch {
	case fault != nil:
		c.send(w, fault.answer(c))
	case !known:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case dir == "":
		http.Error(w, "Repository not found.", http.StatusNotFound)
	default:
		if err := backend(w, r, dir, match[2]); err != nil {
			panic(http.ErrAbortHandler)
		}
	}
	return true
}

// backend runs the CGI program itself, since net/http/cgi takes no chunked body.
func backend(w http.ResponseWriter, r *http.Request, dir, path string) error {
	cmd := exec.CommandContext(r.Context(), "git", "http-backend")
	cmd.Stdin, cmd.Env = r.Body, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=mona",
		"PATH_TRANSLATED=" + dir + path, "REQUEST_METHOD=" + r.Method, "QUERY_STRING=" + r.URL.RawQuery,
		"CONTENT_TYPE=" + r.Header.Get("Content-Type"),
		"HTTP_CONTENT_ENCODING=" + r.Header.Get("Content-Encoding"), "GIT_PROTOCOL=" + r.Header.Get("Git-Protocol"),
		"GIT_CONFIG_PARAMETERS='uploadpack.allowFilter=true' 'receive.advertisePushOptions=true'", // as on GitHub
	}
	answer, err := cmd.Output()
	out := bufio.NewReader(strings.NewReader(string(answer)))
	header, headerErr := textproto.NewReader(out).ReadMIMEHeader()
	if headerErr != nil {
		return cmp.Or(err, headerErr)
	}
	status, _ := strconv.Atoi(cmp.Or(header.Get("Status"), "200")[:3])
	maps.Copy(w.Header(), http.Header(header))
	w.WriteHeader(status)
	_, err = io.Copy(w, out)
	return err
}
