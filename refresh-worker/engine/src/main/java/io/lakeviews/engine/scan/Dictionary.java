package io.lakeviews.engine.scan;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Lays values of any length end to end, and numbers them. */
final class Dictionary implements Coding {
    /** Later values are stored each time that they come: a column with so many seldom repeats one. */
    private static final int RECOGNISED_VALUES = 20_000;

    interface Reader {
        UTF8String bytes(ColumnVector values, int row);
    }

    private final Reader reader;
    private final Function<UTF8String, Object> decoder;
    private Map<UTF8String, Integer> recognised = new HashMap<>();
    private byte[] data = {};
    private int[] starts = {0};
    private int size;
    private int longest;

    Dictionary(Reader reader, Function<UTF8String, Object> decoder) {
        this.reader = reader;
        this.decoder = decoder;
    }

    @Override
    public long encode(ColumnVector values, int row) {
        UTF8String value = reader.bytes(values, row);
        Integer known = recognised.get(value);
        if (known != null) {
            return known;
        }
        int start = starts[size];
        data = Bytes.ensureCapacity(data, Math.addExact(start, value.numBytes()), start / 2);
        value.writeToMemory(data, (long) Platform.BYTE_ARRAY_OFFSET + start);
        starts = Ints.ensureCapacity(starts, size + 2, size / 2);
        starts[size + 1] = start + value.numBytes();
        longest = Math.max(longest, value.numBytes());
        if (size < RECOGNISED_VALUES) {
            recognised.put(value.copy(), size);
        }
        return size++;
    }

    @Override
    public void finish() {
        recognised = Map.of();
        data = Arrays.copyOf(data, starts[size]);
        starts = Arrays.copyOf(starts, size + 1);
    }

    @Override
    public Object decode(long code) {
        return decoder.apply(stored((int) code));
    }

    @Override
    public Search search(ValueSet values) {
        Predicate<UTF8String> test = values.textTest();
        BitSet wanted = new BitSet();
        IntStream.range(0, size).filter(code -> test.test(stored(code))).forEach(wanted::set);
        return new Search(code -> wanted.get((int) code), (least, greatest) -> wanted.length() > least);
    }

    @Override
    public long bytes() {
        return data.length + (long) Integer.BYTES * starts.length;
    }

    @Override
    public int widestValue() {
        return Long.BYTES + longest;
    }

    private UTF8String stored(int code) {
        return UTF8String.fromBytes(data, starts[code], starts[code + 1] - starts[code]);
    }
}
