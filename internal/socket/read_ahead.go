package socket

import (
	"bufio"
	"bytes"
	"io"
	"net"
)

// A ReadAhead is a connection of which a little was read along with a header.
type ReadAhead struct {
	net.Conn
	Reader io.Reader // that little, and then the rest
}

// WithReadAhead returns conn with what buffer still holds put back in front.
func WithReadAhead(conn net.Conn, buffer *bufio.Reader) *ReadAhead {
	ahead, _ := buffer.Peek(buffer.Buffered()) // it has that much
	return &ReadAhead{Conn: conn, Reader: io.MultiReader(bytes.NewReader(ahead), conn)}
}

func (c *ReadAhead) Read(p []byte) (int, error) { return c.Reader.Read(p) }
