package io.lakeviews.engine.scan;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/** One column of a file, about as small as in Parquet, but with each row in reach. Thread-safe once it is finished. */
final class PackedColumn {
    private static final int BLOCK_ROWS = 4096;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Codes as their distances from the least, each in as few bytes as the greatest needs. */
    private static final class Block {
        final long least;
        final long greatest;
        final int width;
        final long mask;
        final byte[] bytes;

        Block(long[] codes) {
            this.least = Arrays.stream(codes).min().orElseThrow();
            this.greatest = Arrays.stream(codes).max().orElseThrow();
            this.width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(greatest - least)) / Byte.SIZE;
            this.mask = width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
            this.bytes = new byte[codes.length * width + Long.BYTES];
            for (int i = 0; i < codes.length; i++) {
                LONGS.set(bytes, i * width, codes[i] - least);
            }
        }

        long code(int index) {
            return least + ((long) LONGS.get(bytes, index * width) & mask);
        }
    }

    private final Coding coding;
    private final List<Block> blocks = new ArrayList<>();
    private final BitSet nulls = new BitSet(0);
    private long[] pending = new long[BLOCK_ROWS];
    private long lastCode;
    private long blockBytes;
    private int rows;

    PackedColumn(Coding coding) {
        this.coding = coding;
    }

    void append(ColumnVector values, int count) {
        for (int i = 0; i < count; i++) {
            if (values.isNullAt(i)) {
                nulls.set(rows);
            } else {
                lastCode = coding.encode(values, i);
            }
            // A NULL repeats its neighbour's code, so that it does not widen the block.
            pending[rows++ % BLOCK_ROWS] = lastCode;
            if (rows % BLOCK_ROWS == 0) {
                pack();
            }
        }
    }

    PackedColumn finish() {
        Arrays.fill(pending, rows % BLOCK_ROWS, BLOCK_ROWS, lastCode);
        pack();
        pending = new long[0];
        coding.finish();
        return this;
    }

    int rows() {
        return rows;
    }

    long bytes() {
        return blockBytes + nulls.size() / Byte.SIZE + coding.bytes();
    }

    int widestValue() {
        return coding.widestValue();
    }

    @Nullable
    Object get(int row) {
        return nulls.get(row)
                ? null
                : coding.decode(blocks.get(row / BLOCK_ROWS).code(row % BLOCK_ROWS));
    }

    /** Those of the rows whose value is in the set. */
    BitSet retain(BitSet candidates, ValueSet values) {
        Coding.Search search = coding.search(values);
        LongPredicate wanted = search.code();
        long[] words = candidates.toLongArray();
        for (int word = 0; word < words.length; word++) {
            int first = word * Long.SIZE;
            Block block = blocks.get(first / BLOCK_ROWS);
            long found = 0;
            if (words[word] != 0 && search.range().overlaps(block.least, block.greatest)) {
                for (int bit = 0; bit < Long.SIZE; bit++) {
                    found |= wanted.test(block.code(first % BLOCK_ROWS + bit)) ? 1L << bit : 0;
                }
            }
            words[word] = found;
        }
        BitSet kept = BitSet.valueOf(words);
        if (values.hasNull()) {
            kept.or(nulls);
        } else {
            kept.andNot(nulls);
        }
        kept.and(candidates);
        return kept;
    }

    private void pack() {
        Block block = new Block(pending);
        blocks.add(block);
        blockBytes += block.bytes.length;
    }
}
