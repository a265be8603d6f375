package spool

// Reader reads a spool's bytes in the order in which they were appended.
type Reader struct {
	blocks []Block
	// at is the position from the start of the first block.
	at  int
	err error
}

// Reader returns a reader of a spool that has taken no other's records.
func (s *Spool) Reader() *Reader {
	blocks, err := s.Blocks()
	return &Reader{blocks: blocks, err: err}
}

// Skip passes over n bytes.
func (r *Reader) Skip(n int) { r.at += n }

// Read fills dst with the next bytes.
func (r *Reader) Read(dst []byte) error {
	for len(dst) > 0 && r.err == nil {
		for ; r.at >= r.blocks[0].size; r.blocks = r.blocks[1:] {
			r.at -= r.blocks[0].size
		}
		n := min(len(dst), r.blocks[0].size-r.at)
		r.err = r.blocks[0].readAt(dst[:n], r.at)
		dst, r.at = dst[n:], r.at+n
	}
	return r.err
}
