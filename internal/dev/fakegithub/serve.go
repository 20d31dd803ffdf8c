package fakegithub

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const maxKeptBody = 1 << 20

// A call is one request, with its body read.
type call struct {
	*Server
	request *http.Request
	site    site
	service service
	path    string // decoded, and without an Enterprise Server's /api prefix
	token   *token
	body    []byte
	size    int64
	input   map[string]any // the body, if it is a JSON object
}

// A response is built under the server's lock and sent after it is released.
type response struct {
	status int
	header http.Header
	body   []byte
	stream io.Reader // sent instead of body, and never compressed
}

// ServeHTTP picks the site and service by the request's Host.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{Server: s, request: r}
	c.site, c.service, c.path = locate(r.Host, r.URL.Path)
	if c.git(w) {
		return
	}
	readErr := c.readBody()
	fault, latency := c.admit()
	if readErr != nil {
		panic(http.ErrAbortHandler)
	}
	if latency > 0 {
		select {
		case <-time.After(latency):
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		}
	}
	if fault == nil {
		c.send(w, c.answer())
		return
	}
	if fault.After {
		c.answer()
	}
	c.send(w, fault.answer(c))
}

func (c *call) readBody() error {
	if c.request.Body == nil {
		return nil
	}
	var kept io.Reader = c.request.Body
	switch c.service {
	case graphQLAPI:
	case uploadAPI:
		kept = http.NoBody
	default:
		kept = io.LimitReader(kept, maxKeptBody)
	}
	var err error
	if c.body, err = io.ReadAll(kept); err != nil {
		return err
	}
	rest, err := io.Copy(io.Discard, c.request.Body)
	c.size = int64(len(c.body)) + rest
	_ = json.Unmarshal(c.body, &c.input)
	return err
}

// admit logs the request, and finds its token, the fault that it meets and its delay.
func (c *call) admit() (*Fault, time.Duration) {
	r := c.request
	logged := Request{
		Host: r.Host, Method: r.Method, Path: r.URL.Path,
		Authorization: r.Header.Get("Authorization"), Header: r.Header.Clone(),
	}
	if c.service == graphQLAPI {
		logged.Query = text(c.input["query"])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests = append(c.requests, logged)
	c.token = c.authenticate(logged.Authorization)
	return c.takeFault(logged), c.latency
}

func (c *call) answer() response {
	switch {
	case c.service == storage || c.service == elsewhere:
	case c.token == nil:
		return failure(http.StatusUnauthorized, "Bad credentials")
	case c.service == graphQLAPI && c.request.Method == http.MethodPost:
		return c.graphQL()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.rest()
}

func (c *call) newWrite() Write {
	r := c.request
	return Write{Host: r.Host, Method: r.Method, Path: r.URL.Path, Input: c.input, Body: string(c.body), Size: c.size}
}

var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return w
}}

func (c *call) send(w http.ResponseWriter, resp response) {
	header := w.Header()
	header.Set("Content-Type", "application/json; charset=utf-8")
	if c.token != nil && !c.token.app {
		header.Set("X-OAuth-Scopes", strings.Join(c.token.scopes, ", "))
	}
	maps.Copy(header, resp.header)
	if resp.stream != nil {
		w.WriteHeader(resp.status)
		_, _ = io.Copy(w, resp.stream)
		return
	}
	body := resp.body
	if len(body) > 0 && strings.Contains(c.request.Header.Get("Accept-Encoding"), "gzip") {
		var packed bytes.Buffer
		zw := gzipWriters.Get().(*gzip.Writer)
		zw.Reset(&packed)
		_, _ = zw.Write(body)
		_ = zw.Close()
		gzipWriters.Put(zw)
		body = packed.Bytes()
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(resp.status)
	_, _ = w.Write(body)
}

func reply(status int, value any) response {
	body, err := json.Marshal(value)
	if err != nil {
		return failure(http.StatusInternalServerError, err.Error())
	}
	return response{status: status, body: body}
}

func failure(status int, message string) response {
	return reply(status, fields{"message": message, "status": strconv.Itoa(status)})
}

func redirect(status int, location string) response {
	resp := reply(status, fields{"message": http.StatusText(status), "url": location})
	resp.header = http.Header{"Location": {location}}
	return resp
}
