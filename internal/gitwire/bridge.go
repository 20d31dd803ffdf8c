package gitwire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

// The two services.
const (
	UploadPack  = "git-upload-pack"
	ReceivePack = "git-receive-pack"
)

const maxFetchRequest = 64 << 20

// Bridge carries one git:// connection, which git has opened on in and out, as
// smart HTTP through client. git has no way of its own to use a unix socket.
func Bridge(client *http.Client, in io.Reader, out io.Writer) error {
	in = bufio.NewReaderSize(in, 64<<10)
	hello, err := readPacket(in)
	if err != nil {
		return err
	}
	// SERVICE PATH\0host=HOST\0\0version=2\0
	parts := append(strings.Split(string(hello[4:]), "\x00"), "")
	service, path, _ := strings.Cut(parts[0], " ")
	b := &bridge{client: client, out: out, service: service}
	b.repo = url.URL{Scheme: "https", Host: strings.TrimPrefix(parts[1], "host="), Path: "/" + strings.Trim(path, "/")}
	switch {
	case service == ReceivePack:
		err = b.push(in)
	case service == UploadPack && slices.Contains(parts, "version=2"):
		err = b.fetch(in)
	default:
		err = errors.New("through the broker git can only push, and fetch with protocol.version 2, its default")
	}
	return err
}

type bridge struct {
	client  *http.Client
	out     io.Writer
	service string
	repo    url.URL
}

func (b *bridge) do(method, suffix string, body io.Reader) (*http.Response, error) {
	req, err := http.NewRequest(method, b.repo.String()+suffix, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "git/safegh") // by which GitHub knows to speak git
	if body != nil {
		req.Header.Set("Content-Type", "application/x-"+b.service+"-request")
	}
	if b.service == UploadPack {
		req.Header.Set("Git-Protocol", "version=2")
	}
	resp, err := b.client.Do(req)
	if err != nil || resp.StatusCode == http.StatusOK {
		return resp, err
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 2000))
	var answer struct{ Message string } // as the broker words an error
	if json.Unmarshal(text, &answer) == nil && answer.Message != "" {
		text = []byte(strings.Join(strings.Fields(answer.Message), " "))
	}
	return nil, fmt.Errorf("%s answered HTTP %d: %s", b.repo.String(), resp.StatusCode, printable.Line(string(text)))
}

// advertise passes on what the server has, without the heading that only HTTP carries.
func (b *bridge) advertise() error {
	resp, err := b.do(http.MethodGet, "/info/refs?service="+b.service, nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	moved := resp.Request.URL // if the repository has been renamed
	b.repo.Host, b.repo.Path = moved.Host, strings.TrimSuffix(moved.Path, "/info/refs")
	body := bufio.NewReader(resp.Body)
	if start, _ := body.Peek(5); bytes.HasSuffix(start, []byte("#")) {
		if _, _, err := readSection(body, 1<<10); err != nil {
			return err
		}
	}
	_, err = io.Copy(b.out, body)
	return err
}

func (b *bridge) post(body io.Reader) error {
	resp, err := b.do(http.MethodPost, "/"+b.service, body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(b.out, resp.Body)
	return err
}

// fetch relies on version 2, in which each command stands alone.
func (b *bridge) fetch(in io.Reader) error {
	for err := b.advertise(); ; {
		if err != nil {
			return err
		}
		lines, command, readErr := readSection(in, maxFetchRequest)
		if len(lines) == 0 && (readErr == nil || errors.Is(readErr, io.EOF)) {
			return nil
		} else if err = readErr; err == nil {
			err = b.post(bytes.NewReader(command))
		}
	}
}

func (b *bridge) push(in io.Reader) error {
	if err := b.advertise(); err != nil {
		return err
	}
	p, err := ReadPush(in)
	empty := err == nil && len(p.Updates) == 0
	if empty || errors.Is(err, io.EOF) {
		return nil // git found nothing to send
	}
	if err == nil && p.wants("push-options") {
		var options []byte
		_, options, err = readSection(in, maxCommands)
		p.Raw = append(p.Raw, options...)
	}
	if err != nil {
		return err
	}
	// git closes its side after a pack. It sends none, and closes nothing, if it only deletes.
	if !slices.ContainsFunc(p.Updates, func(u Update) bool { return !u.Deletes }) {
		in = http.NoBody
	}
	return b.post(io.MultiReader(bytes.NewReader(p.Raw), in))
}
