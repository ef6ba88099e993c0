#pragma once
typedef struct ParticleTag { float2 place; int charge; unsigned char tags[4]; } Particle;
