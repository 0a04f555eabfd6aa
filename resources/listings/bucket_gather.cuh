// The index of the key at `place` in a bucket that lies in pieces.
__device__ int indexOf(int bucket, int place, Pieces pieces) {
    Level level = pieces.level;
    Task task = level.tasks[bucket / level.buckets];
    int row = bucket % level.buckets, first = task.firstBlock;
    int tile = first, past = first + divideUp(task.end - task.begin, TILE);
    while (past - tile > 1) {
        int middle = (tile + past) / 2;
        if (keysIn(row, first, middle, level, pieces.sums) <= place)
            tile = middle;
        else
            past = middle;
    }
    return pieces.starts[row * level.tileCount + tile] + place -
           keysIn(row, first, tile, level, pieces.sums);
}

// Each block puts its tile in the order of the buckets. If the level before
// left `pieces`, the tile is gathered from them.
__global__ void groupTile(const Key* from, Key* to, Pieces pieces, Level level,
                          Rule rule, int* counts, int* starts) {
    __shared__ Key own[TILE];
    __shared__ int found[TILE], ranks[TILE], ends[THREADS];
    int t = threadIdx.x;
    Tile tile = level.tiles[blockIdx.x];
    int first = tile.begin, count = tile.end - first;
    int place = first - level.tasks[tile.task].begin;

    //: Clear the marks
    //: Look up the pieces
    //: Load the tile into registers
    for (int i = t; i < count; i += blockDim.x) {
        own[i] = from[pieces.starts ? indexOf(tile.task, place + i, pieces)
                                    : first + i];
        found[i] = bucketOf(own[i], first + i, tile.task, level, rule);
    }
    __syncthreads();

    //: Rank each key
    int length = t < level.buckets ? rankBucket(t, found, ranks, count) : 0;
    ends[t] = length;
    __syncthreads();

    //: Scan the counters
    scanInBlock(ends);
    if (t < level.buckets) {
        counts[t * level.tileCount + blockIdx.x] = length;
        starts[t * level.tileCount + blockIdx.x] = first + ends[t] - length;
    }

    //: Group the tile by bucket
    //: Write the grouped tile
    for (int i = t; i < count; i += blockDim.x)
        to[first + (found[i] > 0 ? ends[found[i] - 1] : 0) + ranks[i]] = own[i];
}
