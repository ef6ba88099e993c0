// Structs, overloads and faults, on several threads and outside `main`.
#include "forces.h"
#include "shapes.h"
#include <brook/brook.h>
#include <pthread.h>

void indirect();
static unsigned int two = 2;

static struct Outside {
    Stream<Box> boxes;
    Stream<float> areas;

    Outside() : boxes(1, &two), areas(1, &two) {
        const Box given[2] = {{float2(0, 0), float2(2, 3), {0, 1}}, {float2(1, 1), float2(2, 2), {0, 0}}};
        boxes.read(given);
        area(boxes, areas);
    }
    ~Outside() {
        area(boxes, areas);
        streamPrint(areas);
    }
} outside;

static void *work(void *value) {
    Stream<int> numbers(1, &two);
    int data[2] = {*(int *)value, 0};
    numbers.read(data);
    for (int i = 0; i < 10; i++) {
        twice.domainSize(uint4(1, 1, 1, 1));
        twice(numbers, numbers);
    }
    numbers.write(data);
    *(int *)value = data[0];
    return 0;
}

int main() {
    streamPrint(outside.areas);
    Particle data[2] = {{float2(1, 1), 1, {7}}, {float2(1, 1), -3, {9}}};
    const Box box = {float2(0, 0), float2(5, 5), {0, 0}};
    Stream<Particle> particles(1, &two);
    particles.read(data);
    push_all(box, float2(1, 2), particles, particles);
    streamPrint(particles);
    indirect();

    half halves[2] = {1.5f, -2};
    Stream<half> small(1, &two), copy(1, &two);
    small.read(halves);
    twice(small, small);
    copy.assign(small);
    streamPrint(copy);

    pthread_t threads[3];
    int values[3] = {1, 2, 3};
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, &values[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0), printf("%d\n", values[i]);

    // A bad box flags its parent once, and itself for good.
    Stream<float> result(1, &two);
    Stream<Box> lost = outside.boxes.domain(1, 3);
    area(lost, result);
    const int codes[] = {outside.boxes.error(), outside.boxes.error(), lost.error(), lost.error(), result.error()};
    for (int i = 0; i < 5; i++) printf("%d ", codes[i]);
    area(particles, result.domain(0, 1));
    printf("%d\n", result.error());
    return 0;
}
